#include <stdio.h>

int main(void) {
    int stock, sold;
    if (scanf("%d", &stock) != 1 || scanf("%d", &sold) != 1) return 1;
    printf("%d left\n", stock - sold);
    return 0;
}
