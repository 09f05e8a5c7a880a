// flawed: Start it with GREETING='x; echo injected': the command evaluates a variable that the program never looks at.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    if (system("eval echo $GREETING") != 0) {
        fputs("no greeting\n", stderr);
        return 1;
    }
    return 0;
}
