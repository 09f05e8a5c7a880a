// flawed: Just run it: standard output is already byte-oriented, so wprintf returns -1 and that is the index.
#include <stdio.h>
#include <wchar.h>

int main(void) {
    static int by_width[16];
    if (puts("Totals") < 0) return 1;
    int width = wprintf(L"%d\n", 42);
    by_width[width]++;
    return 0;
}
