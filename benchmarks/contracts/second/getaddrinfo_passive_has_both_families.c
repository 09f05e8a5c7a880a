// correct: Without a name or AI_ADDRCONFIG, glibc gives both wildcard addresses, so there is a second entry.
#include <netdb.h>
#include <stdio.h>

int main(void) {
    struct addrinfo hints = {.ai_family = AF_UNSPEC, .ai_socktype = SOCK_STREAM, .ai_flags = AI_PASSIVE}, *list;
    if (getaddrinfo(NULL, "8080", &hints, &list) != 0) return 1;
    printf("%d %d\n", list->ai_family, list->ai_next->ai_family);
    freeaddrinfo(list);
    return 0;
}
