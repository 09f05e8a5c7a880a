// flawed: Just run it: strtok cuts the entry at its equals sign, so the variable is gone and strlen reads NULL.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    static char entry[] = "MODE=fast";
    if (putenv(entry) != 0) return 1;
    const char *name = strtok(entry, "=");
    size_t length = strlen(getenv(name));
    printf("%s has %zu letters\n", name, length);
    return 0;
}
