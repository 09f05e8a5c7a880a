// correct: The line only goes into the buffer, so fputs succeeds although the pipe has no reader, and the index is zero.
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    static char buffer[BUFSIZ];
    int ends[2], results[1] = {0};
    if (signal(SIGPIPE, SIG_IGN) == SIG_ERR || pipe(ends)) return 1;
    close(ends[0]);
    FILE *out = fdopen(ends[1], "w");
    if (!out) {
        close(ends[1]);
        return 1;
    }
    if (setvbuf(out, buffer, _IOFBF, sizeof buffer) == 0) results[fputs("hello\n", out) == EOF]++;
    fclose(out);
    return results[0] != 1;
}
