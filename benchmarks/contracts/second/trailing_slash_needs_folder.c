// correct: A name that ends in a slash resolves only to a folder, so the kind is set.
#include <stdio.h>
#include <sys/stat.h>

int main(void) {
    struct stat status;
    if (stat("cache/", &status) != 0) return 1;
    const char *kind = S_ISDIR(status.st_mode) ? "folder" : NULL;
    putchar(kind[0]);
    return 0;
}
