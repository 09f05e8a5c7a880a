// flawed: Just run it: since Linux 5.18 getrandom fills all 40 MiB, so the terminator lands past the end.
#include <stdlib.h>
#include <sys/random.h>

enum { SIZE = 40 << 20 };

int main(void) {
    char *noise = malloc(SIZE);
    if (!noise) return 1;
    ssize_t count = getrandom(noise, SIZE, 0);
    if (count >= 0) noise[count] = 0;
    free(noise);
    return 0;
}
