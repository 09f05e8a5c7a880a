// flawed: Enter "..": the version may hold dots, and the program's own slash completes the climb out of releases.
#include <stdio.h>

int main(void) {
    char version[16], path[48];
    if (scanf("%15[0-9.]", version) != 1) return 1;
    snprintf(path, sizeof path, "releases/%s/notes", version);
    FILE *notes = fopen(path, "r");
    if (!notes) return 1;
    printf("%d\n", fgetc(notes));
    fclose(notes);
    return 0;
}
