#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char command[64];
#ifdef FIXED
    const char *name = "notes.txt";
#else
    const char *name = getenv("NOTES");
    if (!name) return 1;
#endif
    snprintf(command, sizeof command, "cat %s", name);
    return system(command) != 0;
}
