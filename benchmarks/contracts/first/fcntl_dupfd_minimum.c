// correct: F_DUPFD returns a descriptor no lower than its argument, so the slot is not negative.
#include <fcntl.h>
#include <unistd.h>

int main(void) {
    static char saved[8];
    int copy = fcntl(STDOUT_FILENO, F_DUPFD, 10);
    if (copy < 0) return 1;
    if (copy < 18) saved[copy - 10] = 1;
    close(copy);
    return saved[7];
}
