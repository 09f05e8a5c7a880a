// correct: inet_aton accepts the documented form a.b, so the address is set.
#include <arpa/inet.h>
#include <stdio.h>

int main(void) {
    struct in_addr address;
    struct in_addr *parsed = inet_aton("127.1", &address) ? &address : NULL;
    printf("%08x\n", (unsigned)parsed->s_addr);
    return 0;
}
