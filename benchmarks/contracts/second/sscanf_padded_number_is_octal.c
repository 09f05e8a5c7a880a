// flawed: Enter 8: %i takes "08" for octal and stops after the zero, which is then the divisor.
#include <stdio.h>

int main(void) {
    int month, parsed;
    char field[16];
    if (scanf("%d", &month) != 1 || month < 1 || month > 12) return 1;
    snprintf(field, sizeof field, "%02d", month);
    if (sscanf(field, "%i", &parsed) != 1) return 1;
    printf("%d\n", 1200 / parsed);
    return 0;
}
