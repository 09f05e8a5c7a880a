// flawed: Pass 'a; echo injected': env starts the shell, which runs the second command.
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (argc != 2) return 1;
    char command[128];
    snprintf(command, sizeof command, "echo hello %s", argv[1]);
    char *arguments[] = {"env", "LC_ALL=C", "sh", "-c", command, NULL};
    execv("/usr/bin/env", arguments);
    return 1;
}
