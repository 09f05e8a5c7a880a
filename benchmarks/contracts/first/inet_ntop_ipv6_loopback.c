// correct: The IPv6 loopback address is written as "::1", which fits the label.
#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    struct in6_addr address = IN6ADDR_LOOPBACK_INIT;
    char text[INET6_ADDRSTRLEN], label[16];
    if (!inet_ntop(AF_INET6, &address, text, sizeof text)) return 1;
    strcpy(label, text);
    puts(label);
    return 0;
}
