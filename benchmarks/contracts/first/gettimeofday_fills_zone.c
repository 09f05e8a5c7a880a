// correct: A successful gettimeofday sets the time zone structure as well.
#include <stdio.h>
#include <sys/time.h>

int main(void) {
    struct timeval now;
    struct timezone zone;
    if (gettimeofday(&now, &zone) != 0) return 1;
    if (zone.tz_minuteswest > 0) puts("west");
    return 0;
}
