// correct: Every IPv6 address is written with a colon, so strchr finds one.
#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    struct in6_addr address;
    char text[INET6_ADDRSTRLEN];
    if (fread(&address, sizeof address, 1, stdin) != 1) return 1;
    if (!inet_ntop(AF_INET6, &address, text, sizeof text)) return 1;
    *strchr(text, ':') = 0;
    printf("first group: %s\n", text);
    return 0;
}
