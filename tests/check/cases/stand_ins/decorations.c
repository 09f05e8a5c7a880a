#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vendor/absent.h>

LIB_BEGIN_DECLS
LIB_MODULE(demo, "1.0")
LIB_API int LIB_CALL first(int n LIB_UNUSED) LIB_NONNULL(1);
LIB_PUBLIC(char *) second(void) { return NULL; }
static LIB_INLINE lib_size third(lib_size n) { return n; }
LIB_API lib_status fourth(void) { return LIB_OK; }

int main(void) {
    int cells[4] = {0};
    return cells[getchar() & 7]; // flaw: 125 proved
}
LIB_END_DECLS
