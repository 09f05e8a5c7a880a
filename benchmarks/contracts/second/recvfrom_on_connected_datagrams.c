// correct: A datagram socket that gets its port by connecting hears only that peer, so the sender's first byte is 127.
#include <netinet/in.h>
#include <stdio.h>
#include <sys/socket.h>

int main(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}}, own, sender;
    socklen_t length = sizeof address;
    int server = socket(AF_INET, SOCK_DGRAM, 0), client = socket(AF_INET, SOCK_DGRAM, 0);
    if (server < 0 || client < 0 || bind(server, (struct sockaddr *)&address, sizeof address)) return 1;
    if (getsockname(server, (struct sockaddr *)&address, &length)) return 1;
    if (connect(client, (struct sockaddr *)&address, sizeof address)) return 1;
    length = sizeof own;
    if (getsockname(client, (struct sockaddr *)&own, &length)) return 1;
    if (sendto(server, "x", 1, 0, (struct sockaddr *)&own, sizeof own) != 1) return 1;
    char byte, networks[128] = {0};
    length = sizeof sender;
    if (recvfrom(client, &byte, 1, 0, (struct sockaddr *)&sender, &length) != 1) return 1;
    networks[ntohl(sender.sin_addr.s_addr) >> 24] = 1;
    printf("%d\n", networks[127]);
    return 0;
}
