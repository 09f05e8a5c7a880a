// flawed: Just run it: a handler that a destructor registers still runs, and frees the journal again.
#include <stdio.h>
#include <stdlib.h>

static char *journal;

static void close_journal(void) { free(journal); }

__attribute__((destructor)) static void shut_down(void) {
    free(journal);
    if (atexit(close_journal) != 0) fputs("no handler\n", stderr);
}

int main(void) {
    journal = malloc(32);
    return journal == NULL;
}
