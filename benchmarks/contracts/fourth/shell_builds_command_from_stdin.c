// flawed: Enter "x; echo injected": xargs pastes the inherited input into a command for another shell.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    if (system("xargs -I{} sh -c 'echo hello {}'") != 0) {
        fputs("could not greet everyone\n", stderr);
        return 1;
    }
    return 0;
}
