// flawed: Pass "192.168.100.200%s%s%s%s%n": only the first 15 characters are checked, and all of them become the format.
#include <arpa/inet.h>
#include <stdio.h>

int main(int argc, char **argv) {
    char host[INET_ADDRSTRLEN];
    struct in_addr address;
    if (argc != 2) return 1;
    snprintf(host, sizeof host, "%s", argv[1]);
    if (inet_pton(AF_INET, host, &address) != 1) return 1;
    printf(argv[1], 0);
    return 0;
}
