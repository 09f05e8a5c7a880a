#include <stdio.h>
#include <stdlib.h>

int main(void) {
    long *visits = malloc(sizeof *visits);
    *visits = 1;
    printf("%ld\n", *visits);
    free(visits);
    return 0;
}
