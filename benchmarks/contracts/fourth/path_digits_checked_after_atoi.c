// correct: After atoi, strspn makes sure that the name is all digits, so it cannot leave the folder.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char number[10], path[32];
    if (scanf("%9s", number) != 1 || atoi(number) < 1) return 1;
    if (strspn(number, "0123456789") != strlen(number)) return 1;
    snprintf(path, sizeof path, "pages/%s", number);
    FILE *page = fopen(path, "r");
    if (!page) return 1;
    fclose(page);
    return 0;
}
