// flawed: Run it with standard error sent to /dev/full, so that fprintf returns -1 and the index is negative.
#include <stdio.h>
#include <string.h>

int main(void) {
    char rule[16];
    memset(rule, '-', sizeof rule);
    int width = fprintf(stderr, "Results\n");
    rule[width] = '\0';
    puts(rule);
    return 0;
}
