// flawed: Run it in an empty folder: an untouched private page shows the later pwrite, so the divisor is zero.
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

int main(void) {
    int file = open("table", O_RDWR | O_CREAT | O_EXCL, 0600);
    if (file < 0) return 1;
    if (write(file, "\4", 1) == 1) {
        char *snapshot = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
        if (snapshot != MAP_FAILED) {
            if (pwrite(file, "\0", 1, 0) == 1) printf("%d rows\n", 64 / snapshot[0]);
            munmap(snapshot, 1);
        }
    }
    close(file);
    return 0;
}
