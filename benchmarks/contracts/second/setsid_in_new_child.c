// correct: A new child leads no process group, so setsid succeeds and the session's number is positive.
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    pid_t child = fork();
    if (child < 0) return 1;
    if (child > 0) return waitpid(child, NULL, 0) < 0;
    char buckets[8] = {0};
    buckets[setsid() % 8] = 1;
    printf("%d\n", buckets[0]);
    return 0;
}
