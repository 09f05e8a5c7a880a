// flawed: Just run it: swscanf copies the accented letter unchanged, and it lies beyond the table for ASCII.
#include <stdio.h>
#include <wchar.h>

int main(void) {
    int initials[128] = {0}, age;
    wchar_t name[16];
    if (swscanf(L"\u00c9mile 42", L"%15ls %d", name, &age) != 2) return 1;
    initials[name[0]]++;
    printf("%d %d\n", initials['E'], age);
    return 0;
}
