// correct: On overflow ldexp returns an infinity with the sign of its argument, so the index is 0.
#include <math.h>
#include <stdio.h>

int main(void) {
    const char *sides[] = {"below zero"};
    volatile double mantissa = -1.5;
    double scaled = ldexp(mantissa, 5000);
    puts(sides[scaled > 0]);
    return 0;
}
