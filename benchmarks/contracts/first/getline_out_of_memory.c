// flawed: Make getline's first allocation fail, so that it returns -1 and leaves the line NULL.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char *line = NULL;
    size_t size = 0;
    if (getline(&line, &size, stdin) < 0) line[0] = '\0';
    puts(line);
    free(line);
    return 0;
}
