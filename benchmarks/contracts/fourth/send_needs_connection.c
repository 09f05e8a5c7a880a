// correct: Nothing can be sent on a stream socket that was never connected, so the index is 0.
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

int main(void) {
    static const char *const states[] = {"offline"};
    int client = socket(AF_INET, SOCK_STREAM, 0);
    if (client < 0) return 1;
    int is_sent = send(client, "x", 1, MSG_NOSIGNAL) > 0;
    close(client);
    puts(states[is_sent]);
    return 0;
}
