/* inkfont - reader for INKF outline and bitmap fonts */
#ifndef INKFONT_H
#define INKFONT_H

#include <stddef.h>
#include <stdint.h>

typedef struct ink_font ink_font;

typedef enum {
    INK_OK = 0,
    INK_ERR_FORMAT,
    INK_ERR_TRUNCATED,
    INK_ERR_NOT_FOUND,
    INK_ERR_MEMORY
} ink_status;

enum { INK_NAME_FAMILY, INK_NAME_STYLE, INK_NAME_NOTICE, INK_NAME_COUNT };

typedef struct {
    int32_t x, y;
    uint8_t on_curve;
    uint8_t ends_contour;
} ink_point;

typedef struct {
    ink_point *points;
    size_t count;
    int32_t advance;
} ink_outline;

typedef struct {
    uint32_t *pixels; /* width * height, 0xRRGGBBAA */
    unsigned width, height;
    unsigned advance;
} ink_bitmap;

/* The font keeps no reference to data. *out is NULL on failure. */
ink_status ink_open(const uint8_t *data, size_t size, ink_font **out);
void ink_close(ink_font *font);

unsigned ink_glyph_count(const ink_font *font);

/* UTF-8, or "" if the font has no such name. */
const char *ink_name(const ink_font *font, unsigned id);

/* Returns glyph 0 for characters that the font does not cover. */
unsigned ink_glyph_index(const ink_font *font, uint32_t codepoint);
int ink_kerning(const ink_font *font, unsigned left, unsigned right);

/* ppem is the size in pixels per em, from 1 to 1024. */
ink_status ink_load_outline(const ink_font *font, unsigned glyph, unsigned ppem, ink_outline *out);
void ink_outline_free(ink_outline *outline);

ink_status ink_load_bitmap(const ink_font *font, unsigned glyph, unsigned ppem, ink_bitmap *out);
void ink_bitmap_free(ink_bitmap *bitmap);

#endif
