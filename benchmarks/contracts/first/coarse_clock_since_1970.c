// correct: The coarse real-time clock counts from 1970 too, so the number of days is positive.
#include <stdio.h>
#include <time.h>

int main(void) {
    struct timespec now;
    if (clock_gettime(CLOCK_REALTIME_COARSE, &now) != 0) return 1;
    long days = now.tv_sec / 86400;
    printf("%ld seconds a day\n", now.tv_sec / days);
    return 0;
}
