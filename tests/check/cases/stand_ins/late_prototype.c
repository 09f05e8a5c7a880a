#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vendor/absent.h>

int main(void) {
    return share(getchar());
}

int share(int n) {
    return 9 / n; // flaw: 369 proved
}

void start(struct lib_loop *);

void start(struct lib_loop *loop) {
    lib_run(loop, share);
}
