// correct: Raw sockets have no services, so the request is always refused and the index is 0.
#include <netdb.h>
#include <stdio.h>

int main(void) {
    static const char *const states[] = {"refused"};
    struct addrinfo hints = {.ai_flags = AI_NUMERICHOST, .ai_family = AF_INET, .ai_socktype = SOCK_RAW}, *list;
    int is_found = getaddrinfo("127.0.0.1", "8080", &hints, &list) == 0;
    if (is_found) freeaddrinfo(list);
    puts(states[is_found]);
    return 0;
}
