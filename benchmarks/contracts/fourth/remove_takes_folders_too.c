// correct: remove goes on to rmdir when it meets a folder, so it never fails with EISDIR and the advice is set.
#include <errno.h>
#include <stdio.h>

int main(void) {
    if (remove("scratch") == 0) return 0;
    const char *advice = errno == EISDIR ? NULL : "remove it by hand";
    return advice[0] == 'r';
}
