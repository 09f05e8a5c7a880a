// flawed: Run it where process numbers have reached five digits, so that the child's does not fit.
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    char label[5];
    pid_t child = fork();
    if (child < 0) return 1;
    if (child == 0) _exit(0);
    sprintf(label, "%d", (int)child);
    puts(label);
    waitpid(child, NULL, 0);
    return 0;
}
