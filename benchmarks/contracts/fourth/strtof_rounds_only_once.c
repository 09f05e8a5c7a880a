// flawed: Just run it: the text lies just below the midpoint, so strtof rounds down to less than 1 and the divisor is 0.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    const char *setting = "0.99999997019767761";
    int workers = (int)strtof(setting, NULL);
    printf("%d jobs each\n", 120 / workers);
    return 0;
}
