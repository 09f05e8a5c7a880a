#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vendor/absent.h>

#ifndef LIB_SIZE
#define LIB_SIZE 4
#endif
#if !LIB_AT_LEAST(2, 0)
#error too old
#endif

static void label(void) {
    char name[LIB_SIZE];
    strcpy(name, "standby"); // flaw: 787 suspected
}

static int folded(int zero) {
    if (LIB_LIMIT > 100000) return 0;
    return 1 / zero; // flaw: 369 suspected
}

int main(void) {
    if (getchar() == 'a') label();
    else return folded(0);
    return 0;
}
