// correct: The end of a pipe is always a FIFO to fstat, so the kind is set.
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    struct stat status;
    int ends[2];
    if (pipe(ends) != 0) return 1;
    if (fstat(ends[0], &status) == 0) {
        const char *kind = S_ISFIFO(status.st_mode) ? "pipe" : NULL;
        printf("%c\n", kind[0]);
    }
    close(ends[0]);
    close(ends[1]);
    return 0;
}
