// flawed: Give it a line of 9,000 bytes: the buffer has doubled several times, so far more than 256 bytes are spare.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int lines_by_spare[256] = {0};
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length = getline(&line, &capacity, stdin);
    if (length > 0) lines_by_spare[capacity - (size_t)length]++;
    printf("%d exact fits\n", lines_by_spare[1]);
    free(line);
    return 0;
}
