// correct: A signal that has reached its handler is not blocked, so raising it with the default action ends the program.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static volatile sig_atomic_t was_caught;

static void note(int number) { was_caught = number; }

int main(void) {
    if (getpid() == 1 || signal(SIGTERM, note) == SIG_ERR) return 1;
    char *state = malloc(16);
    if (!state) return 1;
    raise(SIGTERM);
    if (was_caught && signal(SIGTERM, SIG_DFL) != SIG_ERR) {
        free(state);
        raise(SIGTERM);
    }
    free(state);
    return 0;
}
