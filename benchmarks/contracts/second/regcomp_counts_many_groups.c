// flawed: Pass '(a)' repeated 256 times: glibc has no limit of 255 groups, so the last one's mark is out of bounds.
#include <regex.h>
#include <stdio.h>

int main(int argc, char **argv) {
    regex_t pattern;
    if (argc != 2 || regcomp(&pattern, argv[1], REG_EXTENDED) != 0) return 1;
    char is_last[256] = {0};
    is_last[pattern.re_nsub] = 1;
    regfree(&pattern);
    puts(is_last[0] ? "no groups" : "has groups");
    return 0;
}
