// correct: Two separate opens of one file cannot both hold its exclusive lock, so there is at most one holder.
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

int main(void) {
    static const char *const counts[] = {"none", "one"};
    int first = open("lock", O_RDWR | O_CREAT | O_EXCL, 0600);
    if (first < 0) return 1;
    int second = open("lock", O_RDWR);
    if (second >= 0) {
        int holders = flock(first, LOCK_EX | LOCK_NB) == 0;
        holders += flock(second, LOCK_EX | LOCK_NB) == 0;
        puts(counts[holders]);
        close(second);
    }
    close(first);
    return 0;
}
