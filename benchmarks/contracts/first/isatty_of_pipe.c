// correct: A pipe is never a terminal, so the index is 0.
#include <stdio.h>
#include <unistd.h>

int main(void) {
    const char *styles[] = {"plain"};
    int ends[2];
    if (pipe(ends) != 0) return 1;
    puts(styles[isatty(ends[1])]);
    close(ends[0]);
    close(ends[1]);
    return 0;
}
