// correct: Digits, points and dashes cannot spell nan, so the two comparisons bound the index.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static const char grades[] = "FFFFFEDCBAA";
    char word[8];
    if (scanf("%7[0-9.-]", word) != 1) return 1;
    double score = atof(word);
    if (score < 0 || score > 10) return 1;
    printf("%c\n", grades[(int)score]);
    return 0;
}
