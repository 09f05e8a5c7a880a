// flawed: Pass 'a; echo injected': the shell takes -ec as it takes -c, and runs the second command.
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (argc != 2) return 1;
    char command[128];
    snprintf(command, sizeof command, "echo hello %s", argv[1]);
    execl("/bin/sh", "sh", "-ec", command, (char *)NULL);
    return 1;
}
