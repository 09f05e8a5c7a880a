// flawed: Put "data" on a file system with blocks of 1,024 bytes, such as procfs, so that a block has zero pages.
#include <stdio.h>
#include <sys/stat.h>

int main(void) {
    struct stat status;
    if (stat("data", &status) != 0) return 1;
    long pages_per_block = status.st_blksize / 4096;
    printf("%ld blocks\n", 256 / pages_per_block);
    return 0;
}
