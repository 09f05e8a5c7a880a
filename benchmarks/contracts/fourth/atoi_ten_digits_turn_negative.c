// flawed: Enter 2147483648: ten characters are enough for atoi to give INT_MIN, whose negation overflows.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char word[11];
    if (scanf("%10s", word) != 1) return 1;
    int amount = atoi(word);
    int refund = -amount;
    printf("%d\n", refund);
    return 0;
}
