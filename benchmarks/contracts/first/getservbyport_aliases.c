// flawed: Just run it with the usual services file, where port 80 has the alias "www" and so needs a second slot.
#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>

int main(void) {
    const char *names[1];
    int count = 0;
    struct servent *service = getservbyport(htons(80), "tcp");
    if (!service) return 1;
    names[count++] = service->s_name;
    for (char **alias = service->s_aliases; *alias; alias++) names[count++] = *alias;
    puts(names[0]);
    return 0;
}
