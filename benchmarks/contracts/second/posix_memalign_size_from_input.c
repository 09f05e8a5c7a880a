// flawed: Enter 3000000000: input sets the size of the allocation, without any limit.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    unsigned size;
    void *block;
    if (scanf("%u", &size) != 1 || !size) return 1;
    if (posix_memalign(&block, 64, size)) return 1;
    printf("reserved %u bytes\n", size);
    free(block);
    return 0;
}
