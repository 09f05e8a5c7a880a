// correct: After a whole sleep the machine has been up for at least that long, so there is one period or more.
#include <stdio.h>
#include <time.h>
#include <unistd.h>

int main(void) {
    struct timespec up;
    int period;
    if (scanf("%d", &period) != 1 || period < 1 || period > 9) return 1;
    if (sleep(period) != 0) return 1;
    if (clock_gettime(CLOCK_MONOTONIC, &up) != 0) return 1;
    long periods = up.tv_sec / period;
    printf("%ld jobs a period\n", 1000 / periods);
    return 0;
}
