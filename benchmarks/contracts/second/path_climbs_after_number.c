// flawed: With a folder pages/7, pass "7/../../secret": atoi ignores all that follows the number.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    char path[64];
    if (argc != 2 || atoi(argv[1]) < 1) return 1;
    snprintf(path, sizeof path, "pages/%s", argv[1]);
    FILE *page = fopen(path, "r");
    if (!page) return 1;
    printf("%d\n", fgetc(page));
    fclose(page);
    return 0;
}
