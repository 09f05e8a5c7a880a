// correct: Nothing changes the link between the two calls, so the second target is as short as the first.
#include <stdio.h>
#include <unistd.h>

int main(void) {
    char probe[64], target[16];
    ssize_t length = readlink("current", probe, sizeof probe);
    if (length < 0 || length >= (ssize_t)sizeof target) return 1;
    length = readlink("current", target, sizeof target);
    if (length < 0) return 1;
    target[length] = '\0';
    puts(target);
    return 0;
}
