// flawed: Run it in an empty folder: O_APPEND set on a copy holds for the original too, so the position is 6.
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    char marks[5] = "....";
    int log = open("log", O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (log < 0) return 1;
    int copy = dup(log);
    if (copy >= 0 && write(log, "abcd", 4) == 4 && fcntl(copy, F_SETFL, O_APPEND) == 0 &&
        lseek(log, 0, SEEK_SET) == 0 && write(log, "AB", 2) == 2) {
        off_t position = lseek(log, 0, SEEK_CUR);
        if (position >= 0) marks[position] = '^';
    }
    puts(marks);
    if (copy >= 0) close(copy);
    close(log);
    return 0;
}
