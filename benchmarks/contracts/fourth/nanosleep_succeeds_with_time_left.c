// flawed: Stop and continue it while it sleeps: nanosleep succeeds with time left over, and the job is freed twice.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void) {
    struct timespec delay = {.tv_nsec = 900000000}, left = {0};
    char *job = malloc(16);
    if (!job) return 1;
    int result = nanosleep(&delay, &left);
    if (left.tv_nsec > 0) {
        puts("cancelled");
        free(job);
    }
    if (result == 0) {
        puts("done");
        free(job);
    }
    return 0;
}
