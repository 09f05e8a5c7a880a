// flawed: Give "data" an access time before its modification time (touch -a -d 2024-01-01), so that the index is 2.
#include <stdio.h>
#include <sys/stat.h>

int main(void) {
    const char *states[] = {"fresh", "read"};
    struct stat status;
    if (stat("data", &status) != 0) return 1;
    int state = 0;
    if (status.st_atime > status.st_mtime) state = 1;
    if (status.st_atime < status.st_mtime) state = 2;
    puts(states[state]);
    return 0;
}
