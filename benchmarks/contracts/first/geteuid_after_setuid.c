// correct: After setuid has succeeded, the effective user is the one that was asked for.
#include <stdio.h>
#include <unistd.h>

int main(void) {
    const char *services[] = {"web", "mail"};
    if (setuid(2001) != 0) return 1;
    long slot = (long)geteuid() - 2000;
    puts(services[slot]);
    return 0;
}
