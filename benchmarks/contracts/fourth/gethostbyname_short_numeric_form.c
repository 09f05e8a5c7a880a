// correct: "127.1" is converted without a lookup, so the first byte, which is the divisor, is 127.
#include <netdb.h>
#include <stdio.h>

int main(void) {
    struct hostent *host = gethostbyname("127.1");
    if (!host || host->h_addrtype != AF_INET) return 1;
    unsigned char network = (unsigned char)host->h_addr_list[0][0];
    printf("%d\n", 254 / network);
    return 0;
}
