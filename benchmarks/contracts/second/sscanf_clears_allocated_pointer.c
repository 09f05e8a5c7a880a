// flawed: Just run it: when %m[ matches nothing, glibc stores NULL over the default.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char fallback[] = "px", *unit = fallback;
    int size = 0;
    int count = sscanf("12;", "%d%m[a-z]", &size, &unit);
    if (count < 1) return 1;
    printf("%d, with a unit of %zu letters\n", size, strlen(unit));
    if (count == 2) free(unit);
    return 0;
}
