// flawed: Enter 40000: five characters wrap around to -25536 in a short, far below the lowest that can be written.
#include <stdio.h>

static const char is_surveyed[43] = {1};

int main(void) {
    char word[6];
    short height;
    if (scanf("%5s", word) != 1) return 1;
    if (sscanf(word, "%hd", &height) != 1) return 1;
    printf("%d\n", is_surveyed[(height + 10000) / 1000]);
    return 0;
}
