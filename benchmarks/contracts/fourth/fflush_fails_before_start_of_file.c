// flawed: Create "script": with a byte put back before its start, fflush fails, and the stream is closed twice.
#include <stdio.h>

int main(void) {
    FILE *script = fopen("script", "r");
    if (!script) return 1;
    if (ungetc('\n', script) != EOF && fflush(script) == EOF) fclose(script);
    fclose(script);
    return 0;
}
