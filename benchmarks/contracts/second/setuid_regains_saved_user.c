// flawed: Run it set-user-ID between two ordinary users: the saved ID lets it switch back, and the freed record is written.
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    uid_t caller = getuid(), owner = geteuid();
    if (caller == 0 || owner == 0 || caller == owner) return 0;
    uid_t *record = malloc(sizeof *record);
    if (!record) return 1;
    *record = caller;
    int dropped = setuid(*record) == 0;
    free(record);
    if (dropped && setuid(owner) == 0) *record = owner;
    return 0;
}
