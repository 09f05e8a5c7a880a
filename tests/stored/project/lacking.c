#include <vendor/absent.h>

int size(absent_t it) {
    return ABSENT_EACH(side, it) { side; };
}
