// flawed: Make "image" a link to /dev/zero, which can be mapped although its size is 0, so that the divisor is zero.
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    struct stat status;
    int image = open("image", O_RDONLY);
    if (image < 0) return 1;
    if (fstat(image, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size > 0)) {
        void *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE, image, 0);
        if (page != MAP_FAILED) {
            printf("%ld%% mapped\n", 409600 / (long)status.st_size);
            munmap(page, 4096);
        }
    }
    close(image);
    return 0;
}
