// correct: With SA_SIGINFO, the handler's third argument always points to the interrupted context.
#include <signal.h>
#include <stdio.h>
#include <ucontext.h>

static volatile sig_atomic_t had_other_stack;

static void on_signal(int number, siginfo_t *about, void *context) {
    const ucontext_t *interrupted = context;
    had_other_stack = interrupted->uc_stack.ss_sp != NULL;
}

int main(void) {
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
    if (sigaction(SIGUSR1, &action, NULL) || raise(SIGUSR1)) return 1;
    printf("%d\n", had_other_stack);
    return 0;
}
