// flawed: Make "log" a link to /dev/full: the flag is clear until fflush(NULL) sets it, and the stream is closed twice.
#include <stdio.h>

int main(void) {
    FILE *log = fopen("log", "w");
    if (!log) return 1;
    fputs("started\n", log);
    if (!ferror(log)) {
        fflush(NULL);
        if (ferror(log)) fclose(log);
    }
    fclose(log);
    return 0;
}
