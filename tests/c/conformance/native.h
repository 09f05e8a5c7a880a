/* Runs a probe on the real libraries, and writes what it sees to standard error. */
#include <sys/uio.h>

static int choice;

/* With writev, since write may have been made to fail. */
static long record(int site, const char *label, long value) {
    int error = errno;
    char line[400];
    int length = snprintf(line, sizeof line, "\nseen %d %ld %.300s\n", site, value, label);
    writev(2, &(struct iovec){line, length}, 1);
    errno = error;
    return value;
}

static int choose(int count) { return record(-1, "cases", count), choice; }
static const char *typed(const char *text) { return text; }

static int feed(const char *text) {
    int ends[2];
    return !pipe(ends) && write(ends[1], text, strlen(text)) >= 0 && !close(ends[1]) && !dup2(ends[0], 0);
}

/* PROBES lists the functions. The arguments are a place in that list, and the case. */
int main(int argc, char **argv) {
    void (*probes[])(void) = {PROBES};
    see = record;
    choice = atoi(argv[2]);
    probes[atoi(argv[1])]();
    _exit(0);
}
