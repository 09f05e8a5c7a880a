// correct: Standard error has no buffer, so after a successful message fflush has nothing to write and the divisor is one.
#include <stdio.h>

int main(void) {
    if (fputs("working\n", stderr) == EOF) return 1;
    int flushed = fflush(stderr) == 0;
    return 100 / flushed != 100;
}
