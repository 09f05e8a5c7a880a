// flawed: Just run it: the new environment lacks the variable that was set before, so strlen reads NULL.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern char **environ;

int main(void) {
    static char *clean[] = {"PATH=/usr/bin", NULL};
    if (setenv("MODE", "fast", 1) != 0) return 1;
    environ = clean;
    printf("%zu\n", strlen(getenv("MODE")));
    return 0;
}
