// flawed: Start it with SIGHUP ignored, as nohup does, so that the former action has no name.
#include <signal.h>
#include <stdio.h>

int main(void) {
    void (*before)(int) = signal(SIGHUP, SIG_IGN);
    if (before == SIG_ERR) return 1;
    const char *name = before == SIG_DFL ? "default" : NULL;
    printf("%c\n", name[0]);
    return 0;
}
