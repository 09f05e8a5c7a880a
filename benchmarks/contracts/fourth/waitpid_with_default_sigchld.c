// correct: With the default action for SIGCHLD and no handlers, waiting for one's child succeeds, so the divisor is 1.
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    int reaped = 0;
    if (signal(SIGCHLD, SIG_DFL) == SIG_ERR) return 1;
    pid_t child = fork();
    if (child < 0) return 1;
    if (child == 0) _exit(0);
    if (waitpid(child, NULL, 0) == child) reaped++;
    printf("%d%% for each child\n", 100 / reaped);
    return 0;
}
