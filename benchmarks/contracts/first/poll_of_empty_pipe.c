// correct: An empty pipe whose writer is still open is not ready for reading, so the index is 0.
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    const char *states[] = {"idle"};
    int ends[2];
    if (pipe(ends) != 0) return 1;
    struct pollfd watched = {.fd = ends[0], .events = POLLIN};
    int ready = poll(&watched, 1, 0);
    if (ready >= 0) puts(states[ready]);
    close(ends[0]);
    close(ends[1]);
    return 0;
}
