// flawed: Just run it: with REG_STARTEND the match lies behind the NUL, and so outside the copy that strdup made.
#include <regex.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    static const char record[] = "id\0value=42";
    regex_t number;
    if (regcomp(&number, "[0-9]+", REG_EXTENDED) != 0) return 1;
    regmatch_t match = {0, sizeof record - 1};
    char *copy = strdup(record);
    if (copy && regexec(&number, record, 1, &match, REG_STARTEND) == 0) copy[match.rm_so] = 0;
    free(copy);
    regfree(&number);
    return 0;
}
