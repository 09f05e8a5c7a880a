// flawed: Just run it: the optional group takes no part in the match, so its offset is -1.
#include <regex.h>
#include <stdio.h>

int main(void) {
    char text[] = "42";
    regex_t pattern;
    regmatch_t groups[2];
    if (regcomp(&pattern, "(-)?[0-9]+", REG_EXTENDED) != 0) return 1;
    if (regexec(&pattern, text, 2, groups, 0) == 0) printf("sign %d\n", text[groups[1].rm_so]);
    regfree(&pattern);
    return 0;
}
