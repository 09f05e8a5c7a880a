// flawed: Redirect a file that holds "zz" to it: fflush discards the digit that was put back, so the index is 74.
#include <stdio.h>

int main(void) {
    int counts[10] = {0};
    if (getchar() == EOF) return 1;
    if (ungetc('0', stdin) == EOF) return 1;
    if (fflush(stdin)) return 1;
    counts[getchar() - '0']++;
    return counts[0] != 1;
}
