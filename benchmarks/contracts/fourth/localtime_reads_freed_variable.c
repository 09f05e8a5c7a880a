// flawed: Run it under Valgrind without TZ: localtime searches the environment, which still holds the freed entry.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int main(void) {
    char *entry = strdup("TASK=report");
    if (!entry) return 1;
    int failed = putenv(entry);
    free(entry);
    if (failed) return 1;
    time_t start = 86400;
    struct tm *date = localtime(&start);
    if (date) printf("day %d\n", date->tm_mday);
    return 0;
}
