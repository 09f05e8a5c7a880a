// correct: A short line fits the empty buffer that stdout was given, so printf gives its length and the index is 7.
#include <stdio.h>

int main(void) {
    static char buffer[BUFSIZ];
    char ruler[16] = {0};
    if (setvbuf(stdout, buffer, _IOFBF, sizeof buffer)) return 1;
    ruler[printf("job %d:\n", 7)] = '|';
    return ruler[7] != '|';
}
