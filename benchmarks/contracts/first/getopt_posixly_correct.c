// flawed: Set POSIXLY_CORRECT, so that getopt stops at the first operand and the output's name stays NULL.
#include <stdio.h>
#include <unistd.h>

int main(void) {
    char *words[] = {"convert", "in.txt", "-o", "out.txt", NULL};
    const char *output = NULL;
    while (getopt(4, words, "o:") == 'o') output = optarg;
    printf("%c\n", output[0]);
    return 0;
}
