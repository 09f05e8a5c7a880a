// flawed: Give it a short line: the peek has moved it all into the stream's buffer, so read returns 0 and the index is -1.
#include <stdio.h>
#include <unistd.h>

int main(void) {
    char block[32];
    int first = getchar();
    if (first == EOF) return 1;
    ungetc(first, stdin);
    ssize_t length = read(STDIN_FILENO, block, sizeof block);
    if (length < 0) return 1;
    printf("ends in %d\n", block[length - 1]);
    return 0;
}
