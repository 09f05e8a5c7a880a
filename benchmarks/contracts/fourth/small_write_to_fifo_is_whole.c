// correct: A write of at most PIPE_BUF bytes to a FIFO is all or nothing, so one that succeeds has sent a whole record.
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    static const char record[16] = "fifteen letters";
    struct stat status;
    if (fstat(STDOUT_FILENO, &status) || !S_ISFIFO(status.st_mode)) return 1;
    ssize_t sent = write(STDOUT_FILENO, record, sizeof record);
    if (sent < 0) return 1;
    return 100 / (sent / 16) != 100;
}
