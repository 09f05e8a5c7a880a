// flawed: Enter a number of 25 digits: %d succeeds with errno at ERANGE, so the record is freed twice.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int *record = malloc(sizeof *record);
    if (!record) return 1;
    errno = 0;
    if (scanf("%d", record) == 1 && errno == ERANGE) free(record);
    free(record);
    return 0;
}
