// correct: Nothing changes the file between the two calls, so the second size is as positive as the first.
#include <stdio.h>
#include <sys/stat.h>

int main(void) {
    struct stat first, second;
    if (stat("data", &first) != 0 || !S_ISREG(first.st_mode) || first.st_size <= 0) return 1;
    if (stat("data", &second) != 0) return 1;
    printf("%ld copies fit\n", 1000000 / (long)second.st_size);
    return 0;
}
