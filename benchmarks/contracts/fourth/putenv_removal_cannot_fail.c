// correct: Without an equals sign putenv only removes the variable, which needs no memory, so the divisor is 1.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static char name[] = "MODE";
    int removed = 0;
    if (putenv(name) == 0) removed++;
    printf("%d%% for each variable\n", 100 / removed);
    return 0;
}
