// flawed: Just run it: basename does not shorten a path that is all slashes, so the copy overflows.
#include <libgen.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    char path[] = "///", root[2];
    if (strcmp(basename(path), "/") != 0) return 1;
    strcpy(root, path);
    puts(root);
    return 0;
}
