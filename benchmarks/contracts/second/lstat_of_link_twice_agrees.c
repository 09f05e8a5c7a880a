// correct: Nothing changes the link between the two calls, so its size is the same and the index is 0.
#include <stdio.h>
#include <sys/stat.h>

int main(void) {
    static const char *const states[] = {"unchanged"};
    struct stat before, after;
    if (lstat("current", &before) != 0 || !S_ISLNK(before.st_mode)) return 1;
    if (lstat("current", &after) != 0) return 1;
    puts(states[before.st_size != after.st_size]);
    return 0;
}
