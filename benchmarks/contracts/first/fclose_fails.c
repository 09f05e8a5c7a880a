// flawed: Make "report" a link to /dev/full, so that fclose fails and the stream is closed a second time.
#include <stdio.h>

int main(void) {
    FILE *report = fopen("report", "w");
    if (!report) return 1;
    fputs("done\n", report);
    if (fclose(report) == 0) return 0;
    perror("report");
    fclose(report);
    return 1;
}
