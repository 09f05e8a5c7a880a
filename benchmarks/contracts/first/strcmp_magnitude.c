// flawed: Enter "zebra", without the address sanitizer's own strcmp: glibc returns 13, not 1.
#include <stdio.h>
#include <string.h>

int main(void) {
    const char *places[] = {"before", "at", "after"};
    char word[16];
    if (scanf("%15s", word) != 1) return 1;
    int order = strcmp(word, "middle");
    puts(places[order + 1]);
    return 0;
}
