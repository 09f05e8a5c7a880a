// correct: A read that fails sets errno, so the divisor is not zero.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    char byte;
    int file = open("output", O_WRONLY | O_CREAT, 0600);
    if (file < 0) return 1;
    errno = 0;
    if (read(file, &byte, 1) < 0) {
        int error = errno;
        printf("%d\n", 1000 / error);
    }
    close(file);
    return 0;
}
