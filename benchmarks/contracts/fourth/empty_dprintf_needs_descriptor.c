// flawed: Run it with ">&-": dprintf fails on a closed descriptor even with nothing to print, so the index is -1.
#include <stdio.h>
#include <unistd.h>

int main(void) {
    char underline[8] = "-------";
    char indent[8] = "";
    int width = dprintf(STDOUT_FILENO, "%s", indent);
    underline[width] = '^';
    return underline[0] != '^';
}
