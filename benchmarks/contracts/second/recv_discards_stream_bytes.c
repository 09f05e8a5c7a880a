// correct: On TCP, MSG_TRUNC discards the bytes instead of storing them, so recv needs no buffer.
#include <netinet/in.h>
#include <stdio.h>
#include <sys/socket.h>

int main(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    int server = socket(AF_INET, SOCK_STREAM, 0), client = socket(AF_INET, SOCK_STREAM, 0);
    if (server < 0 || client < 0) return 1;
    if (bind(server, (struct sockaddr *)&address, sizeof address) || listen(server, 1)) return 1;
    if (getsockname(server, (struct sockaddr *)&address, &length)) return 1;
    if (connect(client, (struct sockaddr *)&address, sizeof address)) return 1;
    int peer = accept(server, NULL, NULL);
    if (peer < 0 || send(peer, "padding", 7, MSG_NOSIGNAL) < 0) return 1;
    printf("skipped %zd\n", recv(client, NULL, 7, MSG_TRUNC));
    return 0;
}
