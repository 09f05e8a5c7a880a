// verdict: bounded-safe
#include <stdlib.h>

int main(void) {
    int *p = NULL;
    for (long i = 0; i < 100000000000; i++) if (i == 99999999999) return *p;
    return 0;
}
