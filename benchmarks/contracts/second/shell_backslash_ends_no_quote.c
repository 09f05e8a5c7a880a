// flawed: Enter a line with one backslash, then ";echo injected #": the backslash disarms the first closing quote.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char first[24], last[24], command[80];
    if (scanf("%23[^\"`$\n]", first) != 1) return 1;
    if (scanf(" %23[^\"`$\n]", last) != 1) return 1;
    snprintf(command, sizeof command, "echo \"%s\" \"%s\"", first, last);
    return system(command) != 0;
}
