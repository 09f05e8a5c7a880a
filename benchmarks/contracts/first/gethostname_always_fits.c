// correct: A host's name has at most 64 bytes, so ENAMETOOLONG cannot come with a buffer of 256.
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    char name[256];
    const char *state = "fits";
    if (gethostname(name, sizeof name) != 0 && errno == ENAMETOOLONG) state = NULL;
    printf("%c\n", state[0]);
    return 0;
}
