// correct: The dollar sign is escaped, so the letters and semicolons stay plain text within the double quotes.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char names[16], command[48];
    if (scanf("%15[a-z;]", names) != 1) return 1;
    snprintf(command, sizeof command, "echo \"LIST = \\$(%s)\"", names);
    return system(command) != 0;
}
