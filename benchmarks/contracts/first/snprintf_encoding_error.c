// flawed: Just run it: the C locale cannot encode the name, so snprintf returns -1 and that is the index.
#include <stdio.h>
#include <wchar.h>

int main(void) {
    const wchar_t *name = L"\u0141ukasz";
    char line[32];
    int length = snprintf(line, sizeof line, "%ls", name);
    if (length > 30) return 1;
    line[length] = '\n';
    line[length + 1] = '\0';
    fputs(line, stdout);
    return 0;
}
