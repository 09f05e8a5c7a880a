// correct: gmtime fails only with EOVERFLOW, so the reason is set whenever it is read.
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <time.h>

int main(void) {
    time_t moment = LONG_MAX;
    errno = 0;
    if (gmtime(&moment)) return 0;
    const char *reason = errno == EOVERFLOW ? "too late" : NULL;
    printf("%c\n", reason[0]);
    return 1;
}
