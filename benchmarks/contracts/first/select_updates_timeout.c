// flawed: Just run it: Linux counts the timeout down to zero, and it is then used as a divisor.
#include <stdio.h>
#include <sys/select.h>

int main(void) {
    struct timeval interval = {0, 2000};
    if (select(0, NULL, NULL, NULL, &interval) != 0) return 1;
    printf("%ld polls a second\n", 1000000 / interval.tv_usec);
    return 0;
}
