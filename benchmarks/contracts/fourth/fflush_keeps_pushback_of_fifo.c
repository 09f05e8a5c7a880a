// flawed: Make "data" a FIFO that holds "5": fflush cannot move back in it, so the mark stays and the index is negative.
#include <stdio.h>

int main(void) {
    int counts[10] = {0};
    FILE *data = fopen("data", "r");
    if (!data) return 1;
    int first = fgetc(data);
    if (first >= '0' && first <= '9' && ungetc('#', data) != EOF && fflush(data) == 0) {
        int again = fgetc(data);
        if (again != EOF) counts[again - '0']++;
    }
    fclose(data);
    return counts[0];
}
