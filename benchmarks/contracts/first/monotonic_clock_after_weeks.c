// flawed: Run it on a machine that has been up for 25 days or more, so that the milliseconds overflow an int.
#include <stdio.h>
#include <time.h>

int main(void) {
    struct timespec now;
    if (clock_gettime(CLOCK_MONOTONIC, &now) != 0 || now.tv_sec > 100000000) return 1;
    int seconds = (int)now.tv_sec;
    printf("%d ms\n", seconds * 1000);
    return 0;
}
