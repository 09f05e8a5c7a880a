// flawed: Make getrandom fail with EAGAIN, as it does early in a boot, so that -1 is the index.
#include <stdio.h>
#include <sys/random.h>

int main(void) {
    char token[17];
    ssize_t count = getrandom(token, sizeof token - 1, GRND_NONBLOCK);
    token[count] = '\0';
    printf("%zd bytes\n", count);
    return 0;
}
