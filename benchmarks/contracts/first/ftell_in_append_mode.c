// flawed: Let "log" hold 16 bytes or more: a stream for appending starts at its end, not at 0.
#include <stdio.h>

int main(void) {
    static char starts[16];
    FILE *log = fopen("log", "a");
    if (!log) return 1;
    long position = ftell(log);
    if (position >= 0) starts[position] = 1;
    fclose(log);
    return starts[1];
}
