// flawed: Enter 10000: asctime_r returns NULL for a year of five digits.
#include <stdio.h>
#include <time.h>

int main(void) {
    char text[64];
    int year;
    if (scanf("%d", &year) != 1 || year < 1900 || year > 20000) return 1;
    struct tm date = {.tm_year = year - 1900, .tm_mday = 1};
    const char *written = asctime_r(&date, text);
    printf("%c\n", written[0]);
    return 0;
}
