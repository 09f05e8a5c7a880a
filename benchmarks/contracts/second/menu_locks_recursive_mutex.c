// flawed: Enter "xb": the mutex is then locked twice and unlocked once, so it stays locked and the table is freed twice.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    pthread_mutex_t lock;
    pthread_mutexattr_t kind;
    if (pthread_mutexattr_init(&kind) || pthread_mutexattr_settype(&kind, PTHREAD_MUTEX_RECURSIVE)) return 1;
    if (pthread_mutex_init(&lock, &kind)) return 1;
    char *table = malloc(8);
    if (!table) return 1;
    pthread_mutex_lock(&lock);
    for (int is_open = 1; is_open;) {
        switch (getchar()) {
        case EOF: is_open = 0; break;
        case 'b': pthread_mutex_lock(&lock); break;
        }
    }
    pthread_mutex_unlock(&lock);
    if (pthread_mutex_destroy(&lock)) free(table);
    free(table);
    return 0;
}
