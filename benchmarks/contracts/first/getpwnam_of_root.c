// flawed: Just run it: root's user number is 0, so the slot is -1000.
#include <pwd.h>
#include <stdio.h>

int main(void) {
    static int logins[64];
    struct passwd *user = getpwnam("root");
    if (!user) return 1;
    long slot = (long)user->pw_uid - 1000;
    if (slot >= 64) return 1;
    printf("%d\n", ++logins[slot]);
    return 0;
}
