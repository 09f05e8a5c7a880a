// flawed: Just run it: the closed stream had read the whole pipe ahead, so read returns 0 and the divisor is zero.
#include <stdio.h>
#include <unistd.h>

int main(void) {
    char body[8];
    int ends[2];
    if (pipe(ends) != 0) return 1;
    int is_sent = write(ends[1], "Hbody", 5) == 5;
    close(ends[1]);
    int copy = dup(ends[0]);
    FILE *header = copy < 0 ? NULL : fdopen(copy, "r");
    int tag = header ? fgetc(header) : EOF;
    if (header) fclose(header);
    else if (copy >= 0) close(copy);
    ssize_t length = is_sent && tag == 'H' ? read(ends[0], body, sizeof body) : -1;
    if (length >= 0) printf("%ld bodies fit\n", 64 / (long)length);
    close(ends[0]);
    return 0;
}
