// correct: A file in "conf" has been opened, so "conf" is a folder and the kind is set.
#include <stdio.h>
#include <sys/stat.h>

int main(void) {
    struct stat status;
    FILE *settings = fopen("conf/main", "r");
    if (!settings) return 1;
    if (stat("conf", &status) == 0) {
        const char *kind = S_ISDIR(status.st_mode) ? "folder" : NULL;
        putchar(kind[0]);
    }
    fclose(settings);
    return 0;
}
