// flawed: Just run it: glibc adds 1900 within an int, so the year gets a minus sign, which is taken for a digit.
#include <limits.h>
#include <stdio.h>
#include <time.h>

int main(void) {
    static const char *const names[] = {"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"};
    struct tm never = {.tm_year = INT_MAX, .tm_mday = 1};
    char year[16];
    if (strftime(year, sizeof year, "%Y", &never) == 0) return 1;
    puts(names[year[0] - '0']);
    return 0;
}
