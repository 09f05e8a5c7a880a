// flawed: Run it with glibc 2.36: a result that does not fit gets no terminator, so the search runs beyond the label.
#include <stdio.h>
#include <wchar.h>

int main(void) {
    wchar_t label[8];
    wmemset(label, L' ', 8);
    swprintf(label, 8, L"chapter %d", 12);
    int length = 0;
    while (label[length]) length++;
    printf("%d\n", length);
    return 0;
}
