/* Fifty lines of the kind that a code generator writes, for timing `rave check`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_ITEMS 8

struct item {
    int code;
    int count;
};

static struct item *find(struct item *items, int used, int code) {
    for (int i = 0; i < used; i++)
        if (items[i].code == code) return &items[i];
    return NULL;
}

static int total(const struct item *items, int used) {
    int sum = 0;
    for (int i = 0; i < used; i++) sum += items[i].count;
    return sum;
}

int main(void) {
    struct item items[MAX_ITEMS];
    char owner[16];
    int used = 0, code, count;

    if (!fgets(owner, sizeof owner, stdin)) return 1;
    owner[strcspn(owner, "\n")] = '\0';

    while (used < MAX_ITEMS && scanf("%d %d", &code, &count) == 2) {
        if (count < 0 || count > 1000) continue;
        struct item *known = find(items, used, code);
        if (known) {
            known->count = count;
        } else {
            items[used].code = code;
            items[used].count = count;
            used++;
        }
    }

    int *average = malloc(sizeof *average);
    *average = total(items, used) / used;
    printf("%s holds %d of each on average\n", owner, *average);
    free(average);
    return 0;
}
