// correct: The line waits in the buffer until fflush, so if that succeeds no write has failed and the divisor is one.
#include <stdio.h>

int main(void) {
    static char buffer[BUFSIZ];
    int share = 0;
    FILE *store = tmpfile();
    if (!store) return 1;
    if (setvbuf(store, buffer, _IOFBF, sizeof buffer) == 0) {
        fputs("entry\n", store);
        if (fflush(store) == 0) share = 100 / !ferror(store);
    }
    fclose(store);
    return share != 100;
}
