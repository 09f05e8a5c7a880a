// flawed: Just run it: a key that does not fit is left without a terminator, and strlen reads beyond it.
#include <stdio.h>
#include <string.h>

int main(void) {
    char key[8];
    size_t needed = strxfrm(key, "a rather long name", sizeof key);
    printf("%zu of %zu\n", strlen(key), needed);
    return 0;
}
