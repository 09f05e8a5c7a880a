// flawed: Pass a number of 25 digits: atoi leaves ERANGE, which is taken for a failed allocation, and the block is used after its release.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 2) return 1;
    int *level = malloc(sizeof *level);
    if (!level) return 1;
    errno = 0;
    int wanted = atoi(argv[1]);
    if (errno != 0) free(level);
    *level = wanted;
    printf("%d\n", *level);
    free(level);
    return 0;
}
