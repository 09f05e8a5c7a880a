// flawed: Give it empty input: the stream keeps its end flag after its descriptor is closed, so the divisor is zero.
#include <stdio.h>
#include <unistd.h>

int main(void) {
    int inputs = 1;
    if (getchar() != EOF) return 0;
    close(STDIN_FILENO);
    if (feof(stdin)) inputs--;
    return 100 / inputs != 100;
}
