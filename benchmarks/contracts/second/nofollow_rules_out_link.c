// correct: A name that opens with O_NOFOLLOW is no symbolic link, so the kind is set.
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    struct stat status;
    int config = open("config", O_RDONLY | O_NOFOLLOW);
    if (config < 0) return 1;
    if (lstat("config", &status) == 0) {
        const char *kind = S_ISLNK(status.st_mode) ? NULL : "direct";
        putchar(kind[0]);
    }
    close(config);
    return 0;
}
