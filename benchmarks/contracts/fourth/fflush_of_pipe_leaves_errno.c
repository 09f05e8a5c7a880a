// flawed: Pipe "yes" into it: fflush succeeds but leaves ESPIPE in errno, which is beyond the table.
#include <errno.h>
#include <stdio.h>

int main(void) {
    static const char *const outcomes[] = {"rest of the line dropped"};
    if (getchar() != 'y') return 1;
    errno = 0;
    if (fflush(stdin)) return 1;
    puts(outcomes[errno]);
    return 0;
}
