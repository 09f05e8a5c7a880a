#include <stdio.h>
#include <stdlib.h>

static void fill(int *cells) {
    cells[1] = 2;
}

int main(void) {
    int *cells = malloc(4 * sizeof *cells);
    int choice = getchar();
    if (choice == 'a')
        cells[0] = 1;
    else if (choice == 'b')
        fill(cells);
    free(cells);
    return 0;
}
