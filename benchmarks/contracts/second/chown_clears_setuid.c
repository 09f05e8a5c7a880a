// flawed: Create "tool": a change of group clears the set-user-ID bit that chmod has just set, so the kind is NULL.
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    struct stat status;
    if (chmod("tool", 04700) != 0 || chown("tool", (uid_t)-1, getgid()) != 0) return 1;
    if (stat("tool", &status) != 0) return 1;
    const char *kind = status.st_mode & S_ISUID ? "privileged" : NULL;
    putchar(kind[0]);
    return 0;
}
