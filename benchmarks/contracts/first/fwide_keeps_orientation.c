// correct: Once a stream is wide, asking with mode 0 gives a positive number.
#include <stdio.h>
#include <wchar.h>

int main(void) {
    FILE *stream = tmpfile();
    if (!stream) return 1;
    if (fwide(stream, 1) > 0) {
        const char *kind = fwide(stream, 0) > 0 ? "wide" : NULL;
        printf("%c\n", kind[0]);
    }
    return fclose(stream) != 0;
}
