// correct: The entry that getpwuid finds has the number that was asked for, so the index is 0.
#include <pwd.h>
#include <stdio.h>

int main(void) {
    const char *roles[] = {"administrator", "daemon"};
    struct passwd *user = getpwuid(0);
    if (!user) return 1;
    puts(roles[user->pw_uid]);
    return 0;
}
