// flawed: Just run it: the coarse clock moves only once in a few milliseconds, so no time seems to pass.
#include <stdio.h>
#include <time.h>
#include <unistd.h>

int main(void) {
    struct timespec start, end;
    if (clock_gettime(CLOCK_MONOTONIC_COARSE, &start) != 0) return 1;
    if (usleep(50) != 0) return 1;
    if (clock_gettime(CLOCK_MONOTONIC_COARSE, &end) != 0) return 1;
    long spent = (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
    printf("%ld naps a second\n", 1000000000 / spent);
    return 0;
}
