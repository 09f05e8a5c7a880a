// flawed: Make "work" a link to a folder whose parent holds an empty "count", so that the size is a zero divisor.
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    struct stat status;
    int count = open("count", O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (count < 0) return 1;
    int is_written = write(count, "7", 1) == 1;
    close(count);
    if (is_written && chdir("work") == 0 && stat("../count", &status) == 0)
        printf("%ld copies fit\n", 4096 / (long)status.st_size);
    return 0;
}
