// correct: Equal seeds give equal numbers, so the difference that serves as an index is 0.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static const char *const verdicts[] = {"the same game"};
    unsigned saved, typed;
    if (scanf("%u %u", &saved, &typed) != 2) return 1;
    srand(saved);
    int first = rand() % 6;
    srand(typed);
    int second = rand() % 6;
    puts(saved == typed ? verdicts[first - second] : "another game");
    return 0;
}
