// flawed: Enter "x; echo injected": inside $( ) the outer double quotes protect nothing.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char name[32], command[80];
    if (scanf("%31[^\"`$\\\n]", name) != 1) return 1;
    snprintf(command, sizeof command, "echo \"File: $(basename %s)\"", name);
    return system(command) != 0;
}
