// correct: A call of clock in between does not set the processor's clock back, so the divisor is at least 1.
#include <stdio.h>
#include <time.h>

int main(void) {
    struct timespec start, end;
    if (clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &start) != 0) return 1;
    printf("%ld ticks so far\n", (long)clock());
    if (clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &end) != 0) return 1;
    long spent = (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
    printf("%ld lines a second\n", 1000000000 / (spent + 1));
    return 0;
}
