// correct: A prefix of two options that mean the same is not ambiguous to glibc, so the colour is set.
#include <getopt.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    static const struct option options[] = {
        {"color", required_argument, NULL, 'c'}, {"colour", required_argument, NULL, 'c'}, {0}};
    char *words[] = {"paint", "--col=red", NULL};
    const char *colour = NULL;
    int letter;
    while ((letter = getopt_long(2, words, "c:", options, NULL)) != -1)
        if (letter == 'c') colour = optarg;
    printf("%zu\n", strlen(colour));
    return 0;
}
