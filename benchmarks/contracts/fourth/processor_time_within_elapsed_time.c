// correct: One thread cannot use twice as much processor time as passes around it, so the slack is positive.
#include <stdio.h>
#include <time.h>

int main(void) {
    struct timespec start, end;
    if (clock_gettime(CLOCK_MONOTONIC, &start) != 0) return 1;
    clock_t before = clock();
    puts("working");
    clock_t after = clock();
    if (clock_gettime(CLOCK_MONOTONIC, &end) != 0 || before == -1 || after == -1) return 1;
    long slack = 2 * (end.tv_sec - start.tv_sec + 1) - (after - before) / CLOCKS_PER_SEC;
    printf("%ld\n", 100 / slack);
    return 0;
}
