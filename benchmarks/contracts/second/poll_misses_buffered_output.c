// flawed: Just run it: the line is still in the stream's buffer, so poll finds nothing and the divisor is zero.
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    int ends[2];
    if (pipe(ends) != 0) return 1;
    FILE *out = fdopen(ends[1], "w");
    if (out && fputs("job\n", out) >= 0) {
        struct pollfd wanted = {.fd = ends[0], .events = POLLIN};
        int ready = poll(&wanted, 1, 0);
        if (ready >= 0) printf("%d ms for each\n", 100 / ready);
    }
    if (out) fclose(out);
    else close(ends[1]);
    close(ends[0]);
    return 0;
}
