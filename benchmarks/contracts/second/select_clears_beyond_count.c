// flawed: Just run it: the count is one too small, so select clears the bit of standard output and no stream is chosen.
#include <stdio.h>
#include <sys/select.h>
#include <unistd.h>

int main(void) {
    fd_set writable;
    FD_ZERO(&writable);
    FD_SET(STDOUT_FILENO, &writable);
    struct timeval limit = {0, 1000};
    if (select(STDOUT_FILENO, NULL, &writable, NULL, &limit) < 0) return 1;
    FILE *chosen = FD_ISSET(STDOUT_FILENO, &writable) ? stdout : NULL;
    fputs("ready\n", chosen);
    return 0;
}
