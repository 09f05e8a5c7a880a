// correct: Only changing the action for SIGKILL is an error, and asking for it succeeds.
#include <signal.h>
#include <stdio.h>

int main(void) {
    struct sigaction action;
    struct sigaction *current = sigaction(SIGKILL, NULL, &action) == 0 ? &action : NULL;
    puts(current->sa_handler == SIG_DFL ? "default" : "other");
    return 0;
}
