// correct: The entry that getpwnam finds has the name that was asked for, which fits the buffer.
#include <pwd.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    char name[8];
    struct passwd *user = getpwnam("root");
    if (!user) return 1;
    strcpy(name, user->pw_name);
    puts(name);
    return 0;
}
