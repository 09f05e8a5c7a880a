// correct: The address carries the numeric port that was asked for, so the divisor is 8080.
#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>

int main(void) {
    struct addrinfo hints = {.ai_family = AF_INET, .ai_flags = AI_NUMERICHOST | AI_NUMERICSERV};
    struct addrinfo *found;
    if (getaddrinfo("127.0.0.1", "8080", &hints, &found) != 0) return 1;
    int port = ntohs(((struct sockaddr_in *)found->ai_addr)->sin_port);
    freeaddrinfo(found);
    printf("%d\n", 65535 / port);
    return 0;
}
