#include <stdio.h>

int main(void) {
    int taken[12] = {0};
    int seat;
    if (scanf("%d", &seat) != 1 || seat < 1 || seat > 12) return 1;
    taken[seat] = 1;
    printf("%d\n", taken[1]);
    return 0;
}
