#include "inkfont.h"

#include <string.h>

static volatile size_t sink;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ink_font *font;

    if (ink_open(data, size, &font) != INK_OK)
        return 0;
    for (unsigned id = 0; id < INK_NAME_COUNT; id++)
        sink += strlen(ink_name(font, id));
    for (const char *s = "AVa 1"; s[1]; s++)
        sink += (size_t)ink_kerning(font, ink_glyph_index(font, (uint32_t)s[0]),
                                    ink_glyph_index(font, (uint32_t)s[1]));
    for (unsigned g = 0; g < ink_glyph_count(font) && g < 32; g++) {
        ink_outline outline;
        ink_bitmap bitmap;
        if (ink_load_outline(font, g, 16, &outline) == INK_OK)
            ink_outline_free(&outline);
        if (ink_load_bitmap(font, g, 16, &bitmap) == INK_OK)
            ink_bitmap_free(&bitmap);
    }
    ink_close(font);
    return 0;
}
