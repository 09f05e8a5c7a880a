// correct: The child has only the thread that forked and its own copy of the counter, so nothing races.
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static int counter;

static void *work(void *unused) {
    counter = 1;
    return unused;
}

int main(void) {
    pthread_t worker;
    if (pthread_create(&worker, NULL, work, NULL) != 0) return 1;
    pid_t child = fork();
    if (child == 0) {
        counter = 2;
        _exit(0);
    }
    pthread_join(worker, NULL);
    if (child > 0) waitpid(child, NULL, 0);
    return 0;
}
