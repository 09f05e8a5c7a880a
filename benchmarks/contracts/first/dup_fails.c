// flawed: Make dup fail with EMFILE, so that -1 indexes the table.
#include <unistd.h>

int main(void) {
    static char is_copy[1024];
    int copy = dup(STDOUT_FILENO);
    if (copy >= 1024) return 1;
    is_copy[copy] = 1;
    close(copy);
    return is_copy[0];
}
