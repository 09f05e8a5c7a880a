/* Signals that the program raises itself */
#include <errno.h>
#include <signal.h>
#include <string.h>

#include "rave.h"

/* glibc keeps the two after the classic signals for itself. */
static int is_valid(int number) { return (number > 0) & (number < NSIG) & (number != 32) & (number != 33); }

enum { RESTORER = 0x4000000 };

static struct sigaction actions[NSIG];
static char is_known[NSIG], is_running[NSIG], was_delivered[NSIG];

/* A process inherits the signals that its parent has ignored. */
static struct sigaction *action_for(int number) {
    if (!is_known[number] && number != SIGKILL && number != SIGSTOP && __rave_any(0, 1, 0))
        actions[number].sa_handler = SIG_IGN;
    is_known[number] = 1;
    return &actions[number];
}

int sigaction(int number, const struct sigaction *action, struct sigaction *before) {
    if (!is_valid(number) || (action && (number == SIGKILL || number == SIGSTOP))) return __rave_refuse(EINVAL);
    struct sigaction wanted = action ? *action : actions[number];
    if (before) *before = *action_for(number);
    if (!action) return 0;
    actions[number] = wanted;
    actions[number].sa_flags |= RESTORER;
    is_known[number] = 1;
    if (wanted.sa_handler != SIG_DFL && wanted.sa_handler != SIG_IGN) __rave_handles_signals();
    return 0;
}

static sighandler_t install(int number, sighandler_t handler, int flags) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags}, before = {0};
    return sigaction(number, &action, __rave_is_ignored() ? NULL : &before) ? SIG_ERR : before.sa_handler;
}

sighandler_t signal(int number, sighandler_t handler) { return install(number, handler, SA_RESTART); }

/* What `signal` means under a strict standard. */
sighandler_t __sysv_signal(int number, sighandler_t handler) { return install(number, handler, SA_RESETHAND | SA_NODEFER); }

int raise(int number) {
    if (!is_valid(number)) return number ? __rave_refuse(EINVAL) : 0;
    struct sigaction action = *action_for(number);
    siginfo_t about = {.si_signo = number};
    if (action.sa_handler == SIG_IGN) return 0;
    if (action.sa_handler == SIG_DFL) {
        if (number == SIGCHLD || number == SIGURG || (number >= SIGCONT && number <= SIGTTOU) || number == SIGWINCH) return 0;
        /* It may have been blocked from the start. */
        if (number != SIGKILL && !was_delivered[number] && __rave_any(0, 1, 0)) return 0;
        __rave_stop();
    }
    for (int other = 1; other < NSIG; other++)
        if (is_running[other]) __rave_approximate("a signal that is raised while a handler runs");
    if (action.sa_flags & SA_RESETHAND) actions[number].sa_handler = SIG_DFL;
    is_running[number] = was_delivered[number] = 1;
    ucontext_t context;
    __rave_guess_bytes(&context, sizeof context);
    __rave_guess_bytes(&about.si_code, 16); /* how it was sent, and by whom */
    if (action.sa_flags & SA_SIGINFO) action.sa_sigaction(number, &about, &context);
    else action.sa_handler(number);
    is_running[number] = 0;
    return 0;
}

/* An earlier alarm may be the program's own, or one that it has inherited. */
unsigned alarm(unsigned seconds) { return __rave_guess(0, 0xFFFFFFFF); }

int pause(void) {
    if (!__rave_is_interrupted()) __rave_stop();
    __rave_approximate("what the handler does that ends a pause");
    return -1;
}

int sigemptyset(sigset_t *set) { return memset(set, 0, sizeof *set), 0; }
int sigfillset(sigset_t *set) { return memset(set, -1, sizeof *set), set->__val[0] = ~(3ul << 31), 0; }

int sigaddset(sigset_t *set, int number) {
    return is_valid(number) ? set->__val[0] |= 1ul << (number - 1), 0 : __rave_refuse(EINVAL);
}

int sigdelset(sigset_t *set, int number) {
    return is_valid(number) ? set->__val[0] &= ~(1ul << (number - 1)), 0 : __rave_refuse(EINVAL);
}

int sigismember(const sigset_t *set, int number) {
    return number > 0 && number < NSIG ? set->__val[0] >> (number - 1) & 1 : __rave_refuse(EINVAL);
}
