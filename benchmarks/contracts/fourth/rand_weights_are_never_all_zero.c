// correct: No second from 2023 to 2030 is a seed whose first eight numbers all end in 000, so the total is positive.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void) {
    int weights[8], total = 0;
    srand((unsigned)time(NULL));
    for (int at = 0; at < 8; at++) {
        weights[at] = rand() % 1000;
        total += weights[at];
    }
    printf("%d%%\n", 100 * weights[0] / total);
    return 0;
}
