// flawed: Just run it: shutdown fails with ENOTCONN on a socket without a peer, and the buffer is freed twice.
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

int main(void) {
    int endpoint = socket(AF_INET, SOCK_STREAM, 0);
    if (endpoint < 0) return 1;
    char *buffer = malloc(64);
    if (shutdown(endpoint, SHUT_RDWR) != 0) free(buffer);
    close(endpoint);
    free(buffer);
    return 0;
}
