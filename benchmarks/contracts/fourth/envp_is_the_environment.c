// flawed: Start it with MODE set: emptying the third argument of main empties the environment, so strlen reads NULL.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv, char **envp) {
    if (!getenv("MODE")) return 1;
    envp[0] = NULL;
    printf("%zu\n", strlen(getenv("MODE")));
    return 0;
}
