// flawed: Make "data" a folder, which opens but is no regular file, so that the kind stays NULL.
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    struct stat status;
    int file = open("data", O_RDONLY);
    if (file < 0) return 1;
    int result = fstat(file, &status);
    close(file);
    if (result != 0) return 1;
    const char *kind = S_ISREG(status.st_mode) ? "file" : NULL;
    printf("%c\n", kind[0]);
    return 0;
}
