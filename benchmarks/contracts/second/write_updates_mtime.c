// flawed: Let "log" be an old file: the write renews its modification time, so the cache is freed twice.
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    struct stat before, after;
    int log = open("log", O_WRONLY | O_APPEND);
    if (log < 0) return 1;
    char *cache = malloc(64);
    if (fstat(log, &before) == 0 && write(log, "\n", 1) == 1 && fstat(log, &after) == 0)
        if (after.st_mtime != before.st_mtime) free(cache);
    free(cache);
    close(log);
    return 0;
}
