#include <stdio.h>
#include <stdlib.h>

/* The flaw lies behind a loop of 40 steps, which a shallow run cuts off. */
int main(void) {
    int *squares = malloc(40 * sizeof *squares);
    if (!squares) return 1;
    for (int i = 0; i < 40; i++) squares[i] = i * i;
#ifdef FIXED
    int last = squares[39];
    free(squares);
#else
    free(squares);
    int last = squares[39];
#endif
    printf("%d\n", last);
    return 0;
}
