#include <stdlib.h>

static void release(char *buffer) { free(buffer); }

int main(void) {
    char scratch[8] = "draft";
    release(scratch);
    return 0;
}
