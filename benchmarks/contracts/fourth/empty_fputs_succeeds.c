// correct: An empty text never reaches the file, so fputs succeeds and the index is zero.
#include <stdio.h>

int main(void) {
    int results[1] = {0};
    char indent[8] = "";
    results[fputs(indent, stdout) == EOF]++;
    return results[0] != 1;
}
