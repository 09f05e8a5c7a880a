// flawed: Run it with ">/dev/full": fwrite reports the whole line although its flush failed, so the divisor is zero.
#include <stdio.h>

int main(void) {
    if (setvbuf(stdout, NULL, _IOLBF, 0)) return 1;
    if (fwrite("state: ", 1, 7, stdout) != 7) return 1;
    if (fwrite("ready\n", 1, 6, stdout) != 6) return 1;
    int lines = ferror(stdout) ? 0 : 1;
    return 13 / lines != 13;
}
