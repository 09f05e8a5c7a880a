// correct: A link's target holds no NUL byte, so a positive count means a positive length.
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(void) {
    char target[16];
    ssize_t count = readlink("link", target, sizeof target - 1);
    if (count <= 0) return 1;
    target[count] = '\0';
    printf("%zu fit on a line\n", 80 / strlen(target));
    return 0;
}
