// flawed: Just run it: sem_init refuses a count above SEM_VALUE_MAX, and the semaphore is freed twice.
#include <limits.h>
#include <semaphore.h>
#include <stdlib.h>

int main(void) {
    sem_t *slots = malloc(sizeof *slots);
    if (!slots) return 1;
    if (sem_init(slots, 0, UINT_MAX) == 0) sem_destroy(slots);
    else free(slots);
    free(slots);
    return 0;
}
