#include "weft.h"

#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft *w = weft_new();

    if (!w)
        return 0;
    weft_set_string(w, "name", "world");
    weft_set_string(w, "items", "red,green,blue");
    weft_set_number(w, "count", 3);
    free(weft_render(w, (const char *)data, size));
    weft_free(w);
    return 0;
}
