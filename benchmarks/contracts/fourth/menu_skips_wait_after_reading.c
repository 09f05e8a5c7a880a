// flawed: Enter "n" within a minute of booting: the first reading is only shown, no wait follows, and the divisor is 0.
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static long uptime(void) {
    struct timespec up;
    clock_gettime(CLOCK_MONOTONIC, &up);
    return up.tv_sec;
}

int main(void) {
    printf("Up for %ld s. Let the machine settle?\n", uptime());
    if (getchar() != 'n') sleep(90);
    getchar();
    printf("%ld starts a minute\n", 40 / (uptime() / 60));
    return 0;
}
