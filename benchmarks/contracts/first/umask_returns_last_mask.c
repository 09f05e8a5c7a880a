// correct: umask always succeeds and returns the mask that was set before, so the group has no rights and the index is 0.
#include <stdio.h>
#include <sys/stat.h>

int main(void) {
    const char *rights[] = {"none"};
    mode_t original = umask(077);
    mode_t strict = umask(original);
    puts(rights[7 - (strict >> 3 & 7)]);
    return 0;
}
