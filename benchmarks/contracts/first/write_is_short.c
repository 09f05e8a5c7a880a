// flawed: Limit files to 10 bytes (prlimit --fsize=10), so that write takes less than one record and the divisor is zero.
#include <fcntl.h>
#include <unistd.h>

int main(void) {
    char records[64] = {0};
    int file = open("records", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (file < 0) return 1;
    ssize_t written = write(file, records, sizeof records);
    close(file);
    if (written <= 0) return 1;
    int whole = (int)(written / 16);
    return 4 / whole - 1;
}
