// flawed: Just run it: with SIGCHLD ignored, waitpid fails with ECHILD and the outcome stays NULL.
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    signal(SIGCHLD, SIG_IGN);
    pid_t child = fork();
    if (child < 0) return 1;
    if (child == 0) _exit(0);
    const char *outcome = NULL;
    if (waitpid(child, NULL, 0) == child) outcome = "done";
    printf("%c\n", outcome[0]);
    return 0;
}
