// flawed: Just run it: with MSG_TRUNC, recv returns the datagram's 40 bytes although the buffer took 15.
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

int main(void) {
    struct sockaddr_in own = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct sockaddr *address = (struct sockaddr *)&own;
    socklen_t length = sizeof own;
    char message[40] = {0}, text[16];
    int endpoint = socket(AF_INET, SOCK_DGRAM, 0);
    if (endpoint < 0) return 1;
    if (bind(endpoint, address, length) == 0 && getsockname(endpoint, address, &length) == 0 &&
        sendto(endpoint, message, sizeof message, 0, address, length) > 0) {
        ssize_t count = recv(endpoint, text, sizeof text - 1, MSG_TRUNC);
        if (count >= 0) text[count] = '\0';
    }
    close(endpoint);
    return 0;
}
