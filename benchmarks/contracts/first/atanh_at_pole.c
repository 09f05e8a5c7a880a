// correct: atanh of 1 is positive infinity, which is clamped to 3 before it becomes an index.
#include <math.h>
#include <stdio.h>

int main(void) {
    static int bins[4];
    volatile double correlation = 1;
    double score = atanh(correlation);
    if (score > 3) score = 3;
    printf("%d\n", ++bins[(int)score]);
    return 0;
}
