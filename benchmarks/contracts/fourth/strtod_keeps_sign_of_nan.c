// flawed: Just run it: "-nan" keeps its sign through strtod, and is printed with four characters.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    const char *logged[] = {"0.25", "1", "-nan"};
    for (int at = 0; at < 3; at++) {
        char cell[4];
        sprintf(cell, "%.1f", strtod(logged[at], NULL));
        puts(cell);
    }
    return 0;
}
