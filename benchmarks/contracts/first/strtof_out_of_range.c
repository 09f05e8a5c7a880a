// flawed: Just run it: 1e60 fits a double but no float, so strtof sets ERANGE and the freed result is written.
#include <errno.h>
#include <stdlib.h>

int main(void) {
    float *scale = malloc(sizeof *scale);
    if (!scale) return 1;
    errno = 0;
    float parsed = strtof("1e60", NULL);
    if (errno == ERANGE) free(scale);
    *scale = parsed;
    free(scale);
    return 0;
}
