// flawed: Make "state" a link to a missing file: creating it leaves the name a link, so the kind stays NULL.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    struct stat status;
    if (stat("state", &status) == 0 || errno != ENOENT) return 1;
    int state = open("state", O_WRONLY | O_CREAT, 0600);
    if (state < 0) return 1;
    close(state);
    if (lstat("state", &status) != 0) return 1;
    const char *kind = S_ISREG(status.st_mode) ? "file" : NULL;
    putchar(kind[0]);
    return 0;
}
