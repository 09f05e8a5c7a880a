// flawed: Just run it: glibc matches the name against the start of the entry, and the rest of the value does not fit.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char level[8] = "normal";
    if (setenv("OPTIONS", "level=everything", 1) != 0) return 1;
    const char *chosen = getenv("OPTIONS=level");
    if (chosen) strcpy(level, chosen);
    puts(level);
    return 0;
}
