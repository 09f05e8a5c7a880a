#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vendor/absent.h>

static bool is_long(const char *text) { return strlen(text) > UINT8_MAX; }

int main(void) {
    uint8_t small[4];
    struct timeval now;
    (void)is_long("");
    (void)sizeof now;
    return read(STDIN_FILENO, small, 5) < 0; // flaw: 787 proved
}
