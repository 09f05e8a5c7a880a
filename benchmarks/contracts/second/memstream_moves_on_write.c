// flawed: Just run it: the large write moves the stream's buffer, so the pointer from the last flush is stale.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static const char body[20000];
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out) return 1;
    if (fputs("head", out) >= 0 && fflush(out) == 0 && length > 0) {
        fwrite(body, 1, sizeof body, out);
        putchar(text[0]);
    }
    fclose(out);
    free(text);
    return 0;
}
