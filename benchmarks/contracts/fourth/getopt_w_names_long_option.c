// correct: With "W;" among the letters, "-W jobs=4" means "--jobs=4", so the divisor is set.
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static const struct option options[] = {{"jobs", required_argument, NULL, 'j'}, {0}};
    char *words[] = {"tool", "-W", "jobs=4", NULL};
    int jobs = 0, letter;
    while ((letter = getopt_long(3, words, "j:W;", options, NULL)) != -1)
        if (letter == 'j') jobs = atoi(optarg);
    printf("%d files each\n", 100 / jobs);
    return 0;
}
