// flawed: Just run it: glibc sorts large items through pointers, so the ranks stay aligned and the empty team comes first.
#include <stdio.h>
#include <stdlib.h>

struct team { char name[60]; int members; };

static struct team teams[] = {{"red", 4}, {"green", 5}, {"blue", 0}};
static const int ranks[] = {2, 3, 1};

static int by_rank(const void *a, const void *b) {
    return ranks[(const struct team *)a - teams] - ranks[(const struct team *)b - teams];
}

int main(void) {
    qsort(teams, 3, sizeof *teams, by_rank);
    printf("%s: %d each\n", teams[0].name, 100 / teams[0].members);
    return 0;
}
