// flawed: Make the realloc inside fclose fail: fclose still returns 0, but leaves the text NULL.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out) return 1;
    fputs("hello", out);
    if (fclose(out) == 0) putchar(text[0]);
    free(text);
    return 0;
}
