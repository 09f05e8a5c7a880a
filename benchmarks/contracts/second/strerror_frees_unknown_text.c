// flawed: Just run it: glibc frees the text for one unknown number when it makes that for the next.
#include <stdio.h>
#include <string.h>

int main(void) {
    const char *first = strerror(-2);
    const char *second = strerror(-13);
    printf("%s, then %s\n", first, second);
    return 0;
}
