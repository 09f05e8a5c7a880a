// flawed: Run it where the services file lists amqp for SCTP, as Debian's does: one result is SOCK_SEQPACKET, beyond the table.
#include <netdb.h>
#include <stdio.h>

int main(void) {
    char offered[SOCK_RAW + 1] = {0};
    struct addrinfo hints = {.ai_family = AF_INET, .ai_flags = AI_NUMERICHOST}, *list;
    if (getaddrinfo("127.0.0.1", "amqp", &hints, &list) != 0) return 1;
    for (struct addrinfo *each = list; each; each = each->ai_next) offered[each->ai_socktype] = 1;
    freeaddrinfo(list);
    printf("stream %d, datagram %d\n", offered[SOCK_STREAM], offered[SOCK_DGRAM]);
    return 0;
}
