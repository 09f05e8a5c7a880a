// flawed: Enter "_": a dash between falling characters is no range, so the set holds all three signs and the index is negative.
#include <stdio.h>

int main(void) {
    int counts[26] = {0};
    char name[16];
    if (scanf("%15[a-z_-.]", name) != 1) return 1;
    counts[name[0] - 'a']++;
    printf("%d\n", counts[0]);
    return 0;
}
