// flawed: Run it as a user whose number has six or more digits, such as 100000.
#include <stdio.h>
#include <unistd.h>

int main(void) {
    char name[sizeof "user65535"];
    sprintf(name, "user%u", (unsigned)getuid());
    puts(name);
    return 0;
}
