// flawed: Just run it where IPv6 is available: the address has 28 bytes, and is copied into 16.
#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

int main(void) {
    struct sockaddr_storage own;
    struct sockaddr_in kept = {0};
    socklen_t length = sizeof own;
    int endpoint = socket(AF_INET6, SOCK_DGRAM, 0);
    if (endpoint < 0) return 1;
    if (getsockname(endpoint, (struct sockaddr *)&own, &length) == 0) memcpy(&kept, &own, length);
    close(endpoint);
    return kept.sin_port != 0;
}
