// flawed: Pass "x; echo injected": the shell takes -ec as -e and -c, and runs the second command.
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
    char command[80];
    if (argc != 2) return 1;
    snprintf(command, sizeof command, "echo %s", argv[1]);
    execl("/bin/sh", "sh", "-ec", command, (char *)NULL);
    return 1;
}
