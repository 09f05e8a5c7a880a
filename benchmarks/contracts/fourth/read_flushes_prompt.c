// flawed: Run it with ">/dev/full": the unbuffered read flushes the prompt, which sets the error flag and gives index 1.
#include <stdio.h>

int main(void) {
    int answers[1] = {0};
    if (setvbuf(stdout, NULL, _IOLBF, 0) || setvbuf(stdin, NULL, _IONBF, 0)) return 1;
    if (fputs("Go on? ", stdout) == EOF) return 1;
    int answer = getchar();
    answers[ferror(stdout) != 0] = answer;
    return answers[0] == 'y';
}
