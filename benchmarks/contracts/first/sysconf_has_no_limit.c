// flawed: Just run it: sysconf returns -1 for a limit that is indeterminate, so the divisor is zero.
#include <stdio.h>
#include <unistd.h>

int main(void) {
    long longest = sysconf(_SC_TZNAME_MAX);
    if (longest > 4096) return 1;
    printf("%ld names fit\n", 8192 / (longest + 1));
    return 0;
}
