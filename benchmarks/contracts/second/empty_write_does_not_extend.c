// flawed: Run it in an empty folder: writing no bytes does not stretch the file, so its size is a zero divisor.
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    const char *filler = "";
    struct stat status;
    int file = open("store", O_RDWR | O_CREAT | O_EXCL, 0600);
    if (file < 0) return 1;
    if (lseek(file, 511, SEEK_SET) == 511 && write(file, filler, strlen(filler)) >= 0 &&
        fstat(file, &status) == 0)
        printf("%ld stores fit\n", 65536 / (long)status.st_size);
    close(file);
    return 0;
}
