// flawed: Just run it: reading an empty pipe that does not block returns -1, which is the index.
#define _GNU_SOURCE
#include <fcntl.h>
#include <unistd.h>

int main(void) {
    char text[16];
    int ends[2];
    if (pipe2(ends, O_NONBLOCK) != 0) return 1;
    ssize_t count = read(ends[0], text, sizeof text - 1);
    text[count] = '\0';
    close(ends[0]);
    close(ends[1]);
    return 0;
}
