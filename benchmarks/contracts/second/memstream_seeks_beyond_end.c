// flawed: Just run it: a memory stream can be moved beyond its end, so the text is longer than the record.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char record[16] = "", *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out) return 1;
    if (fseek(out, 16, SEEK_SET) == 0 && fputs("body", out) >= 0 && fflush(out) == 0)
        memcpy(record, text, length);
    printf("%d\n", record[0]);
    fclose(out);
    free(text);
    return 0;
}
