#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vendor/absent.h>

int main(void) {
    char line[LIB_LINE];
    lib_word words[4];
    int n = getchar();
    strcpy(line, "a rather long line");
    line[12] = 0;
    if (n < 0 || n > 4) return 0;
    words[n] = 1; // flaw: 787
    return 0;
}
