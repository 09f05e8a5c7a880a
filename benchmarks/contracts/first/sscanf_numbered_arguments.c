// correct: POSIX lets a conversion name its argument by number, and both arguments are there.
#include <stdio.h>

int main(void) {
    int day, month;
    if (sscanf("12/31", "%2$2d/%1$2d", &day, &month) != 2) return 1;
    printf("%d.%d.\n", day, month);
    return 0;
}
