// correct: %z prints tm_gmtoff, so an offset to the west has a minus sign to find.
#include <stdio.h>
#include <string.h>
#include <time.h>

int main(void) {
    struct tm date = {.tm_year = 124, .tm_mday = 1, .tm_hour = 9, .tm_gmtoff = -5 * 3600};
    char stamp[32];
    if (!strftime(stamp, sizeof stamp, "%H:%M%z", &date)) return 1;
    *strchr(stamp, '-') = 0;
    puts(stamp);
    return 0;
}
