// flawed: Give it a long line and make getline's realloc fail: the loop ends with input left, so the index is beyond the table.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int endings[1] = {0};
    size_t room = 16;
    char *line = malloc(room);
    if (!line) return 1;
    while (getline(&line, &room, stdin) != -1) continue;
    free(line);
    endings[getchar() + 1]++;
    return endings[0] != 1;
}
