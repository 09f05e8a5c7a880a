// correct: accept always fails on a socket that is not listening, so the index is 0.
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

int main(void) {
    const char *states[] = {"no client"};
    int endpoint = socket(AF_INET, SOCK_STREAM, 0);
    if (endpoint < 0) return 1;
    int client = accept(endpoint, NULL, NULL);
    puts(states[client >= 0]);
    if (client >= 0) close(client);
    close(endpoint);
    return 0;
}
