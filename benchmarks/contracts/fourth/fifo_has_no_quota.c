// correct: What is written to a FIFO takes no room on a disk, so the error is never EDQUOT and the advice is set.
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    struct stat status;
    if (fstat(STDOUT_FILENO, &status)) return 1;
    if (write(STDOUT_FILENO, "\n", 1) >= 0) return 0;
    if (errno != EDQUOT) return 1;
    const char *advice = S_ISFIFO(status.st_mode) ? NULL : "ask for more space";
    return advice[0];
}
