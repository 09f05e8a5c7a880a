// flawed: Make "trace" a link to /dev/full: setvbuf cannot write the heading out and fails, and the stream is closed twice.
#include <stdio.h>

int main(void) {
    FILE *trace = fopen("trace", "w");
    if (!trace) return 1;
    fputs("trace\n", trace);
    if (setvbuf(trace, NULL, _IONBF, 0)) fclose(trace);
    fclose(trace);
    return 0;
}
