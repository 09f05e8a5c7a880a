// correct: Only the root folder's path ends in a slash, so any other has a last part that is not empty.
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(void) {
    char path[32];
    if (!getcwd(path, sizeof path)) return 1;
    size_t length = strlen(path);
    if (length < 2) return 0;
    const char *kind = path[length - 1] != '/' ? "named" : NULL;
    putchar(kind[0]);
    return 0;
}
