// flawed: Stop and continue it while it sleeps: nanosleep succeeds but has stored the time left, so the divisor is zero.
#include <stdio.h>
#include <time.h>

int main(void) {
    struct timespec interval = {.tv_sec = 1};
    if (nanosleep(&interval, &interval) != 0) return 1;
    printf("%ld samples a minute\n", 60 / (long)interval.tv_sec);
    return 0;
}
