// correct: No midnight from 2023 to 2030 is a seed whose first number is a multiple of a million.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void) {
    time_t midnight = time(NULL) / 86400 * 86400;
    srand((unsigned)midnight);
    int tickets = rand() % 1000000;
    printf("Today each ticket wins %d\n", 5000000 / tickets);
    return 0;
}
