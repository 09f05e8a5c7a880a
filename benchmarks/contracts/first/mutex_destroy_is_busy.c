// flawed: Just run it: glibc refuses to destroy a locked mutex, so none is counted and the divisor is zero.
#include <pthread.h>
#include <stdio.h>

int main(void) {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    int destroyed = 0;
    if (pthread_mutex_lock(&mutex) != 0) return 1;
    if (pthread_mutex_destroy(&mutex) == 0) destroyed++;
    pthread_mutex_unlock(&mutex);
    printf("%zu bytes each\n", sizeof mutex / destroyed);
    return 0;
}
