// flawed: Enter "/../secret": the request brings the slash that follows the folder www, and climbs out of it.
#include <stdio.h>

int main(void) {
    char request[32], path[48];
    if (scanf("%31s", request) != 1 || request[0] != '/') return 1;
    snprintf(path, sizeof path, "www%s", request);
    FILE *page = fopen(path, "r");
    if (!page) return 1;
    printf("%d\n", fgetc(page));
    fclose(page);
    return 0;
}
