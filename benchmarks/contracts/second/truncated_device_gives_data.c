// flawed: Make "scratch" a link to /dev/zero, which O_TRUNC does not empty, so that the terminator lands beyond the buffer.
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    char rest[16];
    int scratch = open("scratch", O_RDWR | O_CREAT | O_TRUNC, 0600);
    if (scratch < 0) return 1;
    ssize_t length = read(scratch, rest, sizeof rest);
    if (length >= 0) {
        rest[length] = '\0';
        puts(rest);
    }
    close(scratch);
    return 0;
}
