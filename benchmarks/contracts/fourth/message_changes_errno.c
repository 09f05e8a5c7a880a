// flawed: Run it without "settings" and with "2>/dev/full": the failed message replaces ENOENT, so the NULL stream is read.
#include <errno.h>
#include <stdio.h>

int main(void) {
    FILE *settings = fopen("settings", "r");
    if (!settings && errno != ENOENT) return 1;
    if (!settings) fputs("using the defaults\n", stderr);
    if (!settings && errno == ENOENT) return 0;
    int first = fgetc(settings);
    fclose(settings);
    return first == '#';
}
