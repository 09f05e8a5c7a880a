// correct: Closing a memory stream ends its text at the position, so the three letters that are left fit the field.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *text = NULL, field[4] = "";
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out) return 1;
    int is_cut = fputs("red, ", out) != EOF && fseek(out, 3, SEEK_SET) == 0;
    if (fclose(out) == 0 && is_cut && text) strcpy(field, text);
    free(text);
    return field[0] != 'r';
}
