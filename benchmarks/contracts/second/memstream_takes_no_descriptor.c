// correct: A stream in memory takes no descriptor, so open gives the 0 that was just closed.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    static const char *const roles[] = {"input"};
    char *text = NULL;
    size_t length = 0;
    close(STDIN_FILENO);
    FILE *log = open_memstream(&text, &length);
    if (!log) return 1;
    int input = open("input", O_RDONLY);
    if (input >= 0) {
        fputs(roles[input], log);
        close(input);
    }
    fclose(log);
    free(text);
    return 0;
}
