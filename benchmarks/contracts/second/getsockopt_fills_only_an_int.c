// flawed: Run it under Valgrind: SO_RCVBUF fills only the first of the two numbers, and the second is read unset.
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

int main(void) {
    struct { int receiving, sending; } sizes;
    socklen_t length = sizeof sizes;
    int channel = socket(AF_INET, SOCK_DGRAM, 0);
    if (channel < 0) return 1;
    if (getsockopt(channel, SOL_SOCKET, SO_RCVBUF, &sizes, &length) == 0)
        printf("%d %d\n", sizes.receiving, sizes.sending);
    close(channel);
    return 0;
}
