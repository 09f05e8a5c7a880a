// correct: A write lock is always refused on a descriptor that is open only for reading, so the index is 0.
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    static const char *const modes[] = {"read-only"};
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    int data = open("data", O_RDONLY);
    if (data < 0) return 1;
    int is_locked = fcntl(data, F_SETLK, &lock) == 0;
    puts(modes[is_locked]);
    close(data);
    return 0;
}
