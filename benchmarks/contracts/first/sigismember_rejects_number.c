// flawed: Enter 99: sigismember returns -1 for a number that is no signal, and that is the index.
#include <signal.h>
#include <stdio.h>

int main(void) {
    const char *answers[] = {"no", "yes"};
    sigset_t set;
    int number;
    if (scanf("%d", &number) != 1 || number < 1 || number > 127) return 1;
    sigemptyset(&set);
    puts(answers[sigismember(&set, number)]);
    return 0;
}
