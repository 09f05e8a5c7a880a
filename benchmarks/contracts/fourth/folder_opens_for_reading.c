// correct: Only opening for writing gives EISDIR, so the index is zero.
#include <errno.h>
#include <stdio.h>

int main(void) {
    int failures[1] = {0};
    FILE *data = fopen("data", "r");
    if (data) return fclose(data) != 0;
    failures[errno == EISDIR]++;
    return failures[0];
}
