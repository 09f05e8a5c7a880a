// flawed: Enter "x; echo injected": what is written to the pipe is a script for the shell.
#include <stdio.h>

int main(void) {
    char name[32];
    if (scanf("%31[^\n]", name) != 1) return 1;
    FILE *shell = popen("/bin/sh", "w");
    if (!shell) return 1;
    fprintf(shell, "echo Hello %s\n", name);
    return pclose(shell) != 0;
}
