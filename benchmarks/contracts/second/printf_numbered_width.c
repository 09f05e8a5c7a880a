// correct: POSIX lets a width name its argument by number, and both arguments are there.
#include <stdio.h>

int main(void) {
    char cell[16];
    if (snprintf(cell, sizeof cell, "%2$*1$d", 6, 42) < 0) return 1;
    puts(cell);
    return 0;
}
