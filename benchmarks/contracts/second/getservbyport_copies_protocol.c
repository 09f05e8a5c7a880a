// correct: The entry holds its own copy of the protocol's name, so the argument may be freed first.
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *protocol = strdup("tcp");
    if (!protocol) return 1;
    struct servent *service = getservbyport(htons(22), protocol);
    free(protocol);
    if (service) printf("%s/%s\n", service->s_name, service->s_proto);
    return 0;
}
