// flawed: Just run it: putenv reports success for the empty setting, which has no equals sign to find.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    static char settings[2][16] = {"MODE=fast"};
    for (int at = 0; at < 2; at++) {
        if (putenv(settings[at]) != 0) continue;
        const char *sign = strchr(settings[at], '=');
        printf("value starts with %c\n", sign[1]);
    }
    return 0;
}
