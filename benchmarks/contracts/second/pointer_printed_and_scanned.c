// correct: C guarantees that scanning what %p has printed gives the same pointer back.
#include <stdio.h>

int main(void) {
    int value = 7;
    char handle[32];
    void *found;
    if (snprintf(handle, sizeof handle, "%p", (void *)&value) < 0) return 1;
    if (sscanf(handle, "%p", &found) != 1) return 1;
    printf("%d\n", *(int *)found);
    return 0;
}
