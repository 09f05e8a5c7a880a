// correct: The entry has the protocol that was asked for, so the kind is set.
#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    struct servent *service = getservbyport(htons(53), "udp");
    if (!service) return 1;
    const char *kind = strcmp(service->s_proto, "udp") == 0 ? "datagram" : NULL;
    printf("%c\n", kind[0]);
    return 0;
}
