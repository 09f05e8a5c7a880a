#include <stdio.h>
#include <stdlib.h>

#ifdef FIXED
#define ROOM 17
#else
#define ROOM 16
#endif

int main(void) {
    char *rule = malloc(ROOM);
    if (!rule) return 1;
    for (int i = 0; i < 16; i++) rule[i] = '-';
    rule[16] = '\0';
    puts(rule);
    free(rule);
    return 0;
}
