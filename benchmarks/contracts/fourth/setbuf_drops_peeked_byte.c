// flawed: Pipe "5" into it: setbuf throws away the buffer with the digit that was put back, so EOF gives a negative index.
#include <stdio.h>

int main(void) {
    int counts[10] = {0};
    int next = getchar();
    if (next < '0' || next > '9' || ungetc(next, stdin) == EOF) return 1;
    setbuf(stdin, NULL);
    counts[getchar() - '0']++;
    return counts[0];
}
