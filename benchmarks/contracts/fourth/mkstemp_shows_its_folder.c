// correct: A file has been made in "cache", so "cache" is a folder and the divisor is one.
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    char name[] = "cache/partXXXXXX";
    struct stat status;
    int part = mkstemp(name);
    if (part < 0) return 1;
    close(part);
    if (stat("cache", &status)) return 1;
    int folders = S_ISDIR(status.st_mode) != 0;
    return 100 / folders != 100;
}
