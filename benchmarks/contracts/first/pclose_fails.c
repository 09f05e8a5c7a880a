// flawed: Just run it: with SIGCHLD ignored, pclose returns -1, which becomes the index.
#include <signal.h>
#include <stdio.h>

int main(void) {
    static int by_status[256];
    signal(SIGCHLD, SIG_IGN);
    FILE *command = popen("true", "r");
    if (!command) return 1;
    int status = pclose(command);
    by_status[status >> 8]++;
    return 0;
}
