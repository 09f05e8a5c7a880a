/* tilepix - decoder for TPX still and animated images.
 *
 * A file is an eight-byte signature followed by chunks. A chunk is a
 * four-letter tag, a 32-bit little-endian length and that many bytes.
 */
#ifndef TILEPIX_H
#define TILEPIX_H

#include <stddef.h>
#include <stdint.h>

typedef enum {
    TPX_OK = 0,
    TPX_ERR_SIGNATURE,
    TPX_ERR_TRUNCATED,
    TPX_ERR_FORMAT,
    TPX_ERR_LIMIT,
    TPX_ERR_MEMORY
} tpx_status;

typedef struct {
    uint8_t *rgba; /* width * height * 4 bytes */
    unsigned delay_ms;
} tpx_frame;

typedef struct {
    char *key;
    char *value;
} tpx_text;

typedef struct {
    uint32_t width, height;
    uint32_t dpi_x, dpi_y;
    tpx_frame *frames;
    size_t frame_count;
    tpx_text *texts;
    size_t text_count;
    uint8_t *profile;
    size_t profile_size;
    uint8_t *thumb; /* RGBA, or NULL */
    uint32_t thumb_width, thumb_height;
} tpx_image;

/* Decodes a whole file. On success, release *out with tpx_free(). */
tpx_status tpx_decode(const uint8_t *data, size_t size, tpx_image **out);

/* Returns the text stored under a lower-case key, or NULL. */
const char *tpx_get_text(const tpx_image *image, const char *key);

const char *tpx_strerror(tpx_status status);
void tpx_free(tpx_image *image);

#endif
