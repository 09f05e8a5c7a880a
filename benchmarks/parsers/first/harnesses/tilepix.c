#include "tilepix.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tpx_image *image;
    tpx_status status = tpx_decode(data, size, &image);

    (void)tpx_strerror(status);
    if (status == TPX_OK) {
        (void)tpx_get_text(image, "title");
        tpx_free(image);
    }
    return 0;
}
