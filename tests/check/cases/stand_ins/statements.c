#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vendor/absent.h>

int main(int argc, char **argv) {
    struct lib_item *item;
    lib_list list = LIB_LIST_INIT(list);
    int count, zero = 0;
    LIB_COUNT(list, count);
    LIB_FOR_EACH(item, &list) {
        if (item->skip) continue;
        printf("%d\n", count);
    }
    item = LIB_NEW(struct lib_item, 1);
    LIB_TRY {
        puts("version " LIB_VERSION);
    }
    printf("%" LIB_PRI "\n", argc);
    switch (lib_state()) {
    case LIB_IDLE: return 0;
    case lib_busy: return 1 / zero; // flaw: 369
    }
    return 0;
}
