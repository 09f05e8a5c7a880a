// flawed: Enter -4: sqrt sets errno to EDOM, so no root is counted and the divisor is zero.
#include <errno.h>
#include <math.h>
#include <stdio.h>

int main(void) {
    int area, roots = 0;
    if (scanf("%d", &area) != 1) return 1;
    errno = 0;
    double side = sqrt(area);
    if (errno == 0) roots = 2;
    printf("%f, %d%% each\n", side, 100 / roots);
    return 0;
}
