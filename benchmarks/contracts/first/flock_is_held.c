// flawed: Run it while another process holds the lock (flock lock ./program), so that the freed state is written.
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

int main(void) {
    int *state = malloc(sizeof *state);
    if (!state) return 1;
    int lock = open("lock", O_RDONLY);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0) free(state);
    *state = lock;
    if (lock >= 0) close(lock);
    free(state);
    return 0;
}
