// flawed: Create "data"; fdopen refuses to write to a read-only descriptor, and its NULL goes to fputs.
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    int file = open("data", O_RDONLY);
    if (file < 0) return 1;
    FILE *stream = fdopen(file, "w");
    fputs("seen\n", stream);
    fclose(stream);
    return 0;
}
