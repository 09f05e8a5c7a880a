// flawed: Let "key" be another user's file of mode 644: fchmod fails unnoticed, and the others' digit is 4.
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    static const char *const exposure[] = {"private"};
    struct stat status;
    int key = open("key", O_RDONLY);
    if (key < 0) return 1;
    fchmod(key, 0600);
    if (fstat(key, &status) == 0) puts(exposure[status.st_mode & 7]);
    close(key);
    return 0;
}
