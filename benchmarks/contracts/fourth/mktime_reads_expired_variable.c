// flawed: Run it under Valgrind without TZ: mktime searches the environment, which points into a function that has returned.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int announce(int job) {
    char entry[8192];
    snprintf(entry, sizeof entry, "JOB=%d", job);
    return putenv(entry);
}

int main(void) {
    struct tm date = {.tm_year = 124, .tm_mday = 1};
    if (announce(7) != 0) return 1;
    printf("%ld\n", (long)mktime(&date));
    return 0;
}
