// correct: A new datagram socket has an empty send buffer, so poll finds it writable and the divisor is 1.
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

int main(void) {
    struct pollfd watched = {.fd = socket(AF_INET, SOCK_DGRAM, 0), .events = POLLOUT};
    if (watched.fd < 0) return 1;
    int ready = poll(&watched, 1, 0);
    close(watched.fd);
    if (ready < 0) return 1;
    printf("%d bytes for each socket\n", 1024 / ready);
    return 0;
}
