// flawed: Run it in an empty folder: recvfrom on a local stream gives the server's name, whose length passes the label's end.
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

int main(void) {
    struct sockaddr_un address = {AF_UNIX, "greeting.socket"}, sender;
    int server = socket(AF_UNIX, SOCK_STREAM, 0), client = socket(AF_UNIX, SOCK_STREAM, 0);
    if (server < 0 || client < 0) return 1;
    if (bind(server, (struct sockaddr *)&address, sizeof address) || listen(server, 1)) return 1;
    if (connect(client, (struct sockaddr *)&address, sizeof address)) return 1;
    int peer = accept(server, NULL, NULL);
    if (peer < 0 || send(peer, "x", 1, MSG_NOSIGNAL) != 1) return 1;
    char byte, label[8] = "-------";
    socklen_t length = sizeof sender;
    if (recvfrom(client, &byte, 1, 0, (struct sockaddr *)&sender, &length) != 1) return 1;
    label[length] = 0;
    puts(label);
    return 0;
}
