// flawed: Give it "127.0.0.1", seven NUL bytes and "B": a valid address says nothing about the prefix length after it.
#include <arpa/inet.h>
#include <stdio.h>

int main(void) {
    struct { char host[INET_ADDRSTRLEN]; unsigned char prefix; } route;
    int routes[65] = {0};
    struct in_addr address;
    if (fread(&route, 1, sizeof route, stdin) != sizeof route) return 1;
    route.host[sizeof route.host - 1] = '\0';
    if (inet_pton(AF_INET, route.host, &address) != 1) return 1;
    routes[route.prefix] = 1;
    printf("%d default routes\n", routes[0]);
    return 0;
}
