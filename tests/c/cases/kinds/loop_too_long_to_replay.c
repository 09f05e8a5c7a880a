// verdict: suspected
#include <stdlib.h>

int main(void) {
    int *p = NULL;
    for (long i = 0; i < 100000000; i++) if (i == 99999999) return *p; // CWE-476
    return 0;
}
