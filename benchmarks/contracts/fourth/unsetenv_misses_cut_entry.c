// flawed: Run it under Valgrind: unsetenv does not match the entry that was cut, so getenv reads it after it is freed.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *entry = strdup("MODE=fast");
    if (!entry) return 1;
    if (putenv(entry) == 0) {
        entry[strcspn(entry, "=")] = '\0';
        unsetenv(entry);
    }
    free(entry);
    puts(getenv("MODE_FILE") ? "from a file" : "built in");
    return 0;
}
