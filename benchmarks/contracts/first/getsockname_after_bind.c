// correct: A socket that is bound to the loopback address reports that address, whose first byte is 127.
#include <netinet/in.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

int main(void) {
    struct sockaddr_in own = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof own;
    int endpoint = socket(AF_INET, SOCK_DGRAM, 0);
    if (endpoint < 0) return 1;
    if (bind(endpoint, (struct sockaddr *)&own, length) == 0 &&
        getsockname(endpoint, (struct sockaddr *)&own, &length) == 0)
        printf("%u\n", 254 / (ntohl(own.sin_addr.s_addr) >> 24));
    close(endpoint);
    return 0;
}
