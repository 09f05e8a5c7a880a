// flawed: Run it with ">/dev/full": puts succeeds, the flush sets the error flag, and the divisor is zero.
#include <stdio.h>

int main(void) {
    int delivered = 1;
    if (puts("total") == EOF) return 1;
    fflush(stdout);
    if (ferror(stdout)) delivered--;
    return 100 / delivered != 100;
}
