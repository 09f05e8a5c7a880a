// correct: A folder that was just made holds nothing at any depth, so stat fails and the index is 0.
#include <stdio.h>
#include <sys/stat.h>

int main(void) {
    static const char *const states[] = {"clean"};
    struct stat status;
    if (mkdir("build", 0700) != 0) return 1;
    int is_stale = stat("build/objects/main.o", &status) == 0;
    puts(states[is_stale]);
    return 0;
}
