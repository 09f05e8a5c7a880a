// verdict: bounded-safe
#include <assert.h>
#include <fcntl.h>
#include <unistd.h>

int main(void) {
    int journal = open("journal", O_WRONLY | O_CREAT, 0600);
    if (journal < 0) return 1;
    long sent = write(journal, "entry", 5);
    close(journal);
    assert(sent == 5);
    return 0;
}
