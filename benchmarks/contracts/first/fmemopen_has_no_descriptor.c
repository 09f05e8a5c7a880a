// flawed: Just run it: a stream in memory has no descriptor, so fileno returns -1 and that is the index.
#include <stdio.h>

int main(void) {
    static char in_use[1024];
    char text[] = "a=1\n";
    FILE *stream = fmemopen(text, sizeof text - 1, "r");
    if (!stream) return 1;
    int descriptor = fileno(stream);
    if (descriptor < 1024) in_use[descriptor] = 1;
    fclose(stream);
    return in_use[0];
}
