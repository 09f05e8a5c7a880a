// correct: Each apostrophe is followed by an escaped one and one that opens the quotes again, so the word stays one word.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char word[5], command[48] = "echo '";
    if (scanf("%4s", word) != 1) return 1;
    char *out = command + strlen(command);
    for (const char *in = word; *in; in++) {
        *out++ = *in;
        if (*in == '\'') out = stpcpy(out, "\\''");
    }
    strcpy(out, "'");
    return system(command) != 0;
}
