// correct: A here-document with a quoted delimiter is literal, and text without a newline cannot end it.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char note[32], command[80];
    if (scanf("%31[ -~]", note) != 1) return 1;
    snprintf(command, sizeof command, "cat <<'END'\nNote: %s\nEND\n", note);
    return system(command) != 0;
}
