// flawed: Make the allocation of the stream's buffer fail: setvbuf fails, and the size stays a zero divisor.
#include <stdio.h>

int main(void) {
    int size = 0;
    if (setvbuf(stdout, NULL, _IOFBF, BUFSIZ) == 0) size = BUFSIZ;
    printf("%d flushes\n", 100000 / size);
    return 0;
}
