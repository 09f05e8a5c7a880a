// correct: A read of no bytes from a pipe returns at once, never with EAGAIN, so the index is 0.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    static const char *const states[] = {"usable"};
    char byte;
    int ends[2];
    if (pipe2(ends, O_NONBLOCK) != 0) return 1;
    int would_wait = read(ends[0], &byte, 0) < 0 && errno == EAGAIN;
    puts(states[would_wait]);
    close(ends[0]);
    close(ends[1]);
    return 0;
}
