// flawed: Enter 08: %i reads an octal 0 and stops, so a digit follows the number and is taken for a unit below 'a'.
#include <stdio.h>

int main(void) {
    static const int scales[26] = {['k' - 'a'] = 1000, ['m' - 'a'] = 1000000};
    int amount;
    if (scanf("%i", &amount) != 1) return 1;
    int unit = getchar();
    if (unit < '0' || unit > 'z' || (unit > '9' && unit < 'a')) return 1;
    printf("%d times %d\n", amount, scales[unit - 'a']);
    return 0;
}
