// flawed: Just run it: getpwuid and getpwnam keep separate entries, so the users differ and the note is freed twice.
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    struct passwd *administrator = getpwuid(0);
    struct passwd *guest = getpwnam("nobody");
    if (!administrator || !guest) return 1;
    char *note = malloc(32);
    if (administrator->pw_uid != guest->pw_uid) {
        puts("the guest has no special rights");
        free(note);
    }
    free(note);
    return 0;
}
