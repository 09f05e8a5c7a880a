// flawed: Pass "inf5": the number ends before a digit, which is taken for a unit and has no entry in the table.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static const char is_unit[26] = {['k' - 'a'] = 1, ['m' - 'a'] = 1};

int main(int argc, char **argv) {
    char *end;
    if (argc != 2) return 1;
    strtod(argv[1], &end);
    if (end == argv[1]) return 1;
    int unit = (unsigned char)*end;
    if (!isalnum(unit)) return 1;
    puts(is_unit[tolower(unit) - 'a'] ? "known" : "unknown");
    return 0;
}
