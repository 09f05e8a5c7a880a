// flawed: Run it without a folder "build": "build/.." then does not exist, and the advice for that is NULL.
#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <unistd.h>

int main(void) {
    int top = open("build/..", O_RDONLY | O_DIRECTORY);
    if (top >= 0) return close(top) != 0;
    const char *advice = errno == ENOENT ? NULL : "check the permissions";
    return advice[0];
}
