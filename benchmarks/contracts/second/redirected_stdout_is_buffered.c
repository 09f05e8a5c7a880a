// flawed: Send standard output to a new file: the heading is still in the buffer, so the size is a zero divisor.
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    struct stat status;
    if (fputs("report\n", stdout) < 0) return 1;
    if (fstat(STDOUT_FILENO, &status) != 0 || !S_ISREG(status.st_mode)) return 1;
    fprintf(stderr, "%ld such reports fit\n", 65536 / (long)status.st_size);
    return 0;
}
