// correct: Every percent sign from the input is doubled, so the format has no conversion.
#include <stdio.h>

int main(void) {
    char word[5], format[12];
    int length = 0;
    if (scanf("%4s", word) != 1) return 1;
    for (int at = 0; word[at]; at++) {
        if (word[at] == '%') format[length++] = '%';
        format[length++] = word[at];
    }
    format[length] = 0;
    printf(format);
    return 0;
}
