// correct: A folder that was just made under a removed file's name exists, so stat cannot fail with ENOENT.
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

int main(void) {
    struct stat status;
    const char *state = "present";
    if (remove("cache") != 0 || mkdir("cache", 0700) != 0) return 1;
    if (stat("cache", &status) != 0 && errno == ENOENT) state = NULL;
    printf("%c\n", state[0]);
    return 0;
}
