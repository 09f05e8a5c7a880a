// correct: A memory stream's buffer stays valid until the next write or close, and a second flush is neither.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static const char body[9000];
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out) return 1;
    if (fwrite(body, 1, sizeof body, out) == sizeof body && fflush(out) == 0) {
        const char *start = text;
        if (fflush(out) == 0) printf("%d\n", start[0]);
    }
    fclose(out);
    free(text);
    return 0;
}
