// flawed: Just run it: the argument before optind is the unknown option, which does not fit, and not the operand.
#include <getopt.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    static const struct option options[] = {{"all", no_argument, NULL, 'a'}, {0}};
    char *words[] = {"list", "a.txt", "--no-such-option", NULL};
    char rejected[8] = "";
    int letter;
    opterr = 0;
    while ((letter = getopt_long(3, words, "a", options, NULL)) != -1)
        if (letter == '?') strcpy(rejected, words[optind - 1]);
    puts(rejected);
    return 0;
}
