// flawed: Enter "..\": the table turns the backslash into a slash, and the notes outside www are read.
#include <stdio.h>
#include <string.h>

int main(void) {
    static const char dos[] = "AB.\\", posix[] = "ab./";
    char prefix[4] = "", path[32];
    for (int at = 0; at < 3; at++) {
        int typed = getchar();
        const char *found = typed > 0 ? strchr(dos, typed) : NULL;
        if (!found) return 1;
        prefix[at] = posix[found - dos];
    }
    snprintf(path, sizeof path, "www/%snotes", prefix);
    FILE *notes = fopen(path, "r");
    if (!notes) return 1;
    printf("%d\n", fgetc(notes));
    fclose(notes);
    return 0;
}
