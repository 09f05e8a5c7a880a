// flawed: Map a page just above the break: malloc falls back on mmap and leaves ENOMEM, so the block is freed twice.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    errno = 0;
    long *limit = malloc(sizeof *limit);
    if (!limit) return 1;
    *limit = strtol("250", NULL, 10);
    if (errno != 0) {
        fputs("bad limit\n", stderr);
        free(limit);
    }
    free(limit);
    return 0;
}
