// correct: The stream reads its buffer only when asked, so it gives the digit that was stored after it was opened.
#include <stdio.h>

int main(void) {
    char text[4] = "???";
    int counts[10] = {0};
    FILE *in = fmemopen(text, 3, "r");
    if (!in) return 1;
    text[0] = '4';
    int digit = fgetc(in);
    fclose(in);
    if (digit != EOF) counts[digit - '0']++;
    return counts[4] != 1;
}
