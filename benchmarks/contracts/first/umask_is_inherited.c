// flawed: Run it under umask 077, so that the group's digit is 7 and lies beyond the table.
#include <stdio.h>
#include <sys/stat.h>

int main(void) {
    const char *rights[] = {"rwx", "rw-", "r-x", "r--"};
    mode_t mask = umask(0);
    umask(mask);
    printf("the group gets %s\n", rights[mask >> 3 & 7]);
    return 0;
}
