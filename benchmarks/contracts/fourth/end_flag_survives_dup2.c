// correct: dup2 does not clear the stream's end flag, so getchar gives EOF again and the index is zero.
#include <stdio.h>
#include <unistd.h>

int main(void) {
    int ends[2], seen[1] = {0};
    if (getchar() != EOF || !feof(stdin) || pipe(ends)) return 1;
    ssize_t sent = write(ends[1], "y", 1);
    close(ends[1]);
    if (sent == 1 && dup2(ends[0], STDIN_FILENO) == STDIN_FILENO) seen[getchar() + 1]++;
    close(ends[0]);
    return seen[0] != 1;
}
