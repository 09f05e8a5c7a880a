// flawed: Make "report" a link to /dev/full: fclose leaves ENOSPC in errno, so the line is freed twice.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    FILE *report = fopen("report", "w");
    if (!report) return 1;
    char *line = calloc(1, 16);
    if (line) fprintf(report, "[%s]\n", line);
    errno = 0;
    fclose(report);
    if (errno) free(line);
    free(line);
    return 0;
}
