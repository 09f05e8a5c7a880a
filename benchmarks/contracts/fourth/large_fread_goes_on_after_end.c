// flawed: On a terminal, type Ctrl-D, a long line and Ctrl-D: a large fread ignores the end flag, so the count is beyond the table.
#include <stdio.h>

int main(void) {
    static char block[8192];
    int tails[1] = {0};
    if (getchar() != EOF || !feof(stdin)) return 0;
    size_t count = fread(block, 1, sizeof block, stdin);
    tails[count]++;
    return tails[0] != 1;
}
