#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int guests = rand() % 8;
#ifdef FIXED
    if (guests == 0) return 1;
#endif
    int share = 120 / guests;
    printf("%d\n", share);
    return 0;
}
