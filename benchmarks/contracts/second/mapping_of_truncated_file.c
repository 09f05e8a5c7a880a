// flawed: Put a line in "notes": opening it for output empties it, so reading the mapping raises SIGBUS.
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    struct stat status;
    int in = open("notes", O_RDONLY);
    if (in < 0) return 1;
    char *text = MAP_FAILED;
    if (fstat(in, &status) == 0 && status.st_size > 0)
        text = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE, in, 0);
    close(in);
    if (text == MAP_FAILED) return 1;
    FILE *out = fopen("notes", "w");
    if (out) {
        fputc(text[0], out);
        fclose(out);
    }
    munmap(text, 1);
    return 0;
}
