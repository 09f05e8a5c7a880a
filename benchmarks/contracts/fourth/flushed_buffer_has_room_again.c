// correct: The flush has emptied the buffer, so one more byte needs no write and the index is that byte.
#include <stdio.h>

int main(void) {
    static char buffer[BUFSIZ], block[5000];
    int counts[256] = {0};
    FILE *store = tmpfile();
    if (!store) return 1;
    if (setvbuf(store, buffer, _IOFBF, sizeof buffer) == 0 &&
        fwrite(block, 1, sizeof block, store) == sizeof block && fflush(store) == 0)
        counts[fputc('.', store)]++;
    fclose(store);
    return counts['.'] != 1;
}
