// flawed: Just run it: the message for a service that does not suit the socket type has 38 characters.
#include <netdb.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    struct addrinfo hints = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_RAW}, *found;
    char message[32];
    int error = getaddrinfo("127.0.0.1", "80", &hints, &found);
    if (error == 0) {
        freeaddrinfo(found);
        return 0;
    }
    strcpy(message, gai_strerror(error));
    puts(message);
    return 1;
}
