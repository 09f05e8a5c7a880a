#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vendor/absent.h>

enum { TWICE = LIB_COUNT * 2 };
static const int limit = LIB_COUNT;
static int table[LIB_COUNT] = {1};

int main(int argc, char **argv) {
    char small[16], tiny[1] = {0}, sized[LIB_COUNT];
    int n = getchar(), total = 0;
    for (int i = 0; i < LIB_COUNT; i++) small[i] = sized[i] = 0;
    for (int i = 0; i < LIB_LENGTH(small); i++) small[i] = 1;
    for (int i = 0; i < limit; i++) small[i] = 2;
    if (n >= 0 && n < LIB_MOST) small[n] = 3;
    total += table[7] != 0;
    total += sized[9];
    strncpy(small, argv[0], LIB_MOST);
    if (n == 'a') return tiny[LIB_INDEX];
    if (n == 'b') return 100 / (LIB_COUNT - 2);
    if (n == 'c') return 100 / lib_scale;
    if (n == 'd') return tiny[TWICE];
    if (n == 'e') return LIB_COUNT * 1500000000;
    if (n == 'f') strcpy(small, LIB_NAME);
    if (n == 'g') return 1 << (LIB_COUNT - 3);
    return 0;
}
