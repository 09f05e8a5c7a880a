// flawed: Make "data" a link to /dev/null, for which F_SETFL refuses O_DIRECT, so that the block is freed twice.
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    int data = open("data", O_RDONLY);
    if (data < 0) return 1;
    char *block = malloc(4096);
    if (fcntl(data, F_SETFL, O_DIRECT) != 0) free(block);
    free(block);
    close(data);
    return 0;
}
