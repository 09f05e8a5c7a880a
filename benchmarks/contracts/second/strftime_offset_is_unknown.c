// flawed: Just run it: with a negative tm_isdst, %z gives nothing, so the minutes are looked for before the buffer.
#include <stdio.h>
#include <time.h>

int main(void) {
    struct tm date = {.tm_year = 124, .tm_mon = 5, .tm_mday = 1, .tm_isdst = -1};
    char offset[16] = "";
    int length = (int)strftime(offset, sizeof offset, "%z", &date);
    printf("%.3s:%c%c\n", offset, offset[length - 2], offset[length - 1]);
    return 0;
}
