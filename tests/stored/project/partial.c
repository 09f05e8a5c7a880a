#include <vendor/absent.h>

static int area(struct shape it) {
    return it.width * it.height;
}

int perimeter(absent_t it) {
    return ABSENT_EACH(side, it) { side; };
}

int main(void) {
    return 0;
}
