// flawed: Just run it: glibc reuses the text of an equal entry, so no update is counted and the divisor is zero.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int updates = 0;
    if (setenv("MODE", "fast", 1) != 0) return 1;
    const char *before = getenv("MODE");
    if (setenv("MODE", "fast", 1) != 0) return 1;
    if (getenv("MODE") != before) updates++;
    printf("%d seconds for each update\n", 60 / updates);
    return 0;
}
