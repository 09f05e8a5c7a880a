// correct: Setting optind to 1 keeps the "+" of the first scan, so the second stops at the operand and the share stays 4.
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char *words[] = {"tool", "-v", "run", "child", "-n0", NULL};
    int verbose = 0, share = 4;
    while (getopt(5, words, "+v") == 'v') verbose = 1;
    char **command = words + optind;
    int count = 5 - optind;
    optind = 1;
    while (getopt(count, command, "n:") == 'n') share = atoi(optarg);
    printf("%d %d\n", verbose, 100 / share);
    return 0;
}
