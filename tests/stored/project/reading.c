#include <stdio.h>

int main(void) {
    int age;
    scanf("%d", &age);
    if (age > 17)
        puts("adult");
    if (age > 66)
        puts("retired");
    return 0;
}
