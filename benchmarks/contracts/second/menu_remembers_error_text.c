// flawed: Enter "op": the second message is longer than the first, and does not fit the line.
#include <errno.h>
#include <stdio.h>
#include <string.h>

static void show(const char *status) {
    char line[16];
    strcpy(line, status);
    puts(line);
}

int main(void) {
    const char *status = strerror(0);
    for (;;) {
        switch (getchar()) {
        case EOF: return 0;
        case 'p': show(status); break;
        case 'o': status = strerror(ENOENT); break;
        }
    }
}
