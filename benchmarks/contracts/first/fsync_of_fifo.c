// flawed: Make "journal" a FIFO, so that fsync fails with EINVAL and the entry is freed twice.
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    int journal = open("journal", O_RDWR);
    if (journal < 0) return 1;
    char *entry = malloc(32);
    if (fsync(journal) != 0) free(entry);
    close(journal);
    free(entry);
    return 0;
}
