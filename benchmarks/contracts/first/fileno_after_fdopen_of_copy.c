// correct: A stream on a copy of descriptor 1 leaves the descriptor of stdout at 1.
#include <stdio.h>
#include <unistd.h>

int main(void) {
    const char *names[] = {"input", "output", "errors"};
    if (fflush(stdout) != 0) return 1;
    int copy = dup(STDOUT_FILENO);
    if (copy < 0) return 1;
    FILE *second = fdopen(copy, "w");
    if (!second) {
        close(copy);
        return 1;
    }
    int descriptor = fileno(stdout);
    if (descriptor >= 0) fprintf(second, "%s\n", names[descriptor]);
    return fclose(second) != 0;
}
