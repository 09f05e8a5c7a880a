// correct: The set holds the underscore, the dash and the dot, so the name is read with its extension.
#include <stdio.h>
#include <string.h>

int main(void) {
    char name[32];
    if (sscanf("read_me.txt 120", "%31[a-z_-.]", name) != 1) return 1;
    *strrchr(name, '.') = 0;
    puts(name);
    return 0;
}
