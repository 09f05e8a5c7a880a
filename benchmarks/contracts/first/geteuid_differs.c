// flawed: Run it set-user-ID, so that the two user numbers differ and the freed settings are written.
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    char *settings = malloc(16);
    if (!settings) return 1;
    if (geteuid() != getuid()) free(settings);
    settings[0] = '\0';
    free(settings);
    return 0;
}
