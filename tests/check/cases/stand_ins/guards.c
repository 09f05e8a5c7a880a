#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vendor/absent.h>

int main(void) {
    int cells[4] = {0}, n = getchar(), *out = NULL;
    char *block = malloc(4);
    if (!block) lib_die("no memory");
    block[0] = 1;
    LIB_ASSERT(n >= 0 && n < 4);
    LIB_ALLOCATE(out);
    *out = cells[n];
    free(block);
    return 0;
}
