// correct: After a whole second of sleep, the monotonic clock shows at least one second.
#include <stdio.h>
#include <time.h>

int main(void) {
    struct timespec second = {1, 0}, now;
    if (nanosleep(&second, NULL) || clock_gettime(CLOCK_MONOTONIC, &now)) return 1;
    printf("%ld events a second\n", 1000000 / now.tv_sec);
    return 0;
}
