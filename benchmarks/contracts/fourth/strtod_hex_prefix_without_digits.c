// flawed: Just run it: of "0x.png" strtod takes only the zero, so the rest is longer than the room for it.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *rest, suffix[5];
    double scale = strtod("0x.png", &rest);
    strcpy(suffix, rest);
    printf("%g %s\n", scale, suffix);
    return 0;
}
