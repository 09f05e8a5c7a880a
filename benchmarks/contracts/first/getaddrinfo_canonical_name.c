// correct: With AI_CANONNAME, the first result points to the host's name.
#include <netdb.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    struct addrinfo hints = {.ai_flags = AI_NUMERICHOST | AI_CANONNAME}, *found;
    if (getaddrinfo("127.0.0.1", NULL, &hints, &found) != 0) return 1;
    printf("%zu\n", strlen(found->ai_canonname));
    freeaddrinfo(found);
    return 0;
}
