// correct: swprintf copies a wide string unchanged, so the result's length is 2.
#include <stdio.h>
#include <wchar.h>

int main(void) {
    wchar_t text[8];
    if (swprintf(text, 8, L"%ls", L"\u4e00\u4e8c") < 0) return 1;
    printf("%zu fit on a line\n", 80 / wcslen(text));
    return 0;
}
