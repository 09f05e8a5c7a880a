// flawed: Just run it: %ld reads the int -1 as 4294967295, which does not fit the label.
#include <stdio.h>

static int position_of(const char *text, char wanted) {
    for (int at = 0; text[at]; at++)
        if (text[at] == wanted) return at;
    return -1;
}

int main(void) {
    char label[8];
    sprintf(label, "%ld", position_of("key", '='));
    puts(label);
    return 0;
}
