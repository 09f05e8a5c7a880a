// correct: A setenv that may not replace an existing variable allocates nothing and succeeds, so the index is 0.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static const char *const outcomes[] = {"kept"};
    if (setenv("MODE", "fast", 1) != 0) return 1;
    int result = setenv("MODE", "slow", 0);
    puts(outcomes[-result]);
    return 0;
}
