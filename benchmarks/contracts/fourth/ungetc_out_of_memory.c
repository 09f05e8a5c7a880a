// flawed: Give it "z" and make the allocation inside ungetc fail: the default digit is not put back, so the index is negative.
#include <stdio.h>

int main(void) {
    int counts[10] = {0};
    int next = getchar();
    if (next == EOF) return 1;
    ungetc(next >= '0' && next <= '9' ? next : '0', stdin);
    counts[getchar() - '0']++;
    return counts[0];
}
