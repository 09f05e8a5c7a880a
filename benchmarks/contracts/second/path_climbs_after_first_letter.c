// flawed: With a folder pages/en, pass "en/../../secret": only the first character is checked.
#include <stdio.h>

int main(int argc, char **argv) {
    char path[64];
    if (argc != 2 || argv[1][0] == '.' || argv[1][0] == '/') return 1;
    snprintf(path, sizeof path, "pages/%s", argv[1]);
    FILE *page = fopen(path, "r");
    if (!page) return 1;
    printf("%d\n", fgetc(page));
    fclose(page);
    return 0;
}
