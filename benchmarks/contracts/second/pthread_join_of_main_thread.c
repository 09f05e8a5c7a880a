// correct: The first thread is joinable like any other, so a worker may wait for its pthread_exit.
#include <pthread.h>
#include <stdio.h>

static pthread_t first;

static void *finish(void *unused) {
    if (pthread_join(first, NULL) == 0) puts("the first thread has ended");
    return NULL;
}

int main(void) {
    pthread_t worker;
    first = pthread_self();
    if (pthread_create(&worker, NULL, finish, NULL) != 0) return 1;
    pthread_detach(worker);
    pthread_exit(NULL);
}
