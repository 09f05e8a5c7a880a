// flawed: Start it with SIGCHLD ignored: the probe for a shell fails with ECHILD, and the report is freed twice.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char *report = calloc(1, 32);
    if (!report) return 1;
    errno = 0;
    int has_shell = system(NULL);
    if (errno == ECHILD) free(report);
    puts(has_shell ? "shell" : "no shell");
    free(report);
    return 0;
}
