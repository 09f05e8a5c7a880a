// flawed: On a terminal, type Ctrl-D and then "z": ungetc has cleared the end flag, so a letter follows the added newline.
#include <stdio.h>

int main(void) {
    int seen[12] = {0};
    if (getchar() != EOF || !feof(stdin)) return 0;
    if (ungetc('\n', stdin) == EOF) return 1;
    seen[getchar() + 1]++;
    seen[getchar() + 1]++;
    return seen[0] != 1;
}
