// flawed: Make setenv fail with ENOMEM while MODE is unset, so that getenv returns NULL.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    setenv("MODE", "fast", 1);
    const char *mode = getenv("MODE");
    printf("%c\n", mode[0]);
    return 0;
}
