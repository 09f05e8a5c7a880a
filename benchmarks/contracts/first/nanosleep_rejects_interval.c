// flawed: Enter 1500: nanosleep rejects a second or more of nanoseconds, so no nap is counted and the divisor is zero.
#include <stdio.h>
#include <time.h>

int main(void) {
    int milliseconds, naps = 0;
    if (scanf("%d", &milliseconds) != 1 || milliseconds < 0 || milliseconds > 2000) return 1;
    struct timespec pause = {0, milliseconds * 1000000L};
    if (nanosleep(&pause, NULL) == 0) naps++;
    printf("%d ms each\n", milliseconds / naps);
    return 0;
}
