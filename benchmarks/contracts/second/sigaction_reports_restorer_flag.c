// flawed: Just run it: glibc adds SA_RESTORER to the flags that were set, so no description matches and NULL is read.
#include <signal.h>
#include <stdio.h>

static const char *describe(int flags) {
    if (flags == 0) return "interrupts calls";
    return flags == SA_RESTART ? "restarts calls" : NULL;
}

int main(void) {
    struct sigaction ignore = {.sa_handler = SIG_IGN, .sa_flags = SA_RESTART}, current;
    if (sigaction(SIGPIPE, &ignore, NULL) || sigaction(SIGPIPE, NULL, &current)) return 1;
    puts(describe(current.sa_flags));
    return 0;
}
