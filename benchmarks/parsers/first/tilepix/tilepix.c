#include "tilepix.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SIDE 1024
#define MAX_FRAMES 32
#define MAX_TEXTS 128
#define MAX_KEY 32

enum { MODE_GREY, MODE_INDEXED, MODE_RGB, MODE_RGBA };
enum { CODING_RAW, CODING_RLE, CODING_DELTA };
enum { FRAME_KEEP = 1, FRAME_SAME_DELAY = 2 };

typedef struct {
    tpx_image *img;
    int have_head;
    unsigned mode;
    unsigned depth;
    uint8_t *palette;
    unsigned palette_size;
    size_t frame_cap;
} decoder;

static const uint8_t signature[8] = {0x8b, 'T', 'P', 'X', '\r', '\n', 0x1a, '\n'};

static uint32_t get16(const uint8_t *p)
{
    return (uint32_t)p[0] | (uint32_t)p[1] << 8;
}

static uint32_t get32(const uint8_t *p)
{
    return get16(p) | get16(p + 2) << 16;
}

static size_t frame_bytes(const tpx_image *img)
{
    return (size_t)img->width * img->height * 4;
}

static size_t row_bytes(const decoder *d)
{
    unsigned channels = d->mode == MODE_RGBA ? 4 : d->mode == MODE_RGB ? 3 : 1;

    return ((size_t)d->img->width * channels * d->depth + 7) / 8;
}

static tpx_status read_head(decoder *d, const uint8_t *p, size_t len)
{
    tpx_image *img = d->img;

    if (d->have_head || len != 6)
        return TPX_ERR_FORMAT;
    img->width = get16(p);
    img->height = get16(p + 2);
    d->mode = p[4];
    d->depth = p[5];
    if (img->width == 0 || img->height == 0 || d->mode > MODE_RGBA)
        return TPX_ERR_FORMAT;
    if (img->width > MAX_SIDE || img->height > MAX_SIDE)
        return TPX_ERR_LIMIT;
    if (d->depth != 1 && d->depth != 2 && d->depth != 4 && d->depth != 8)
        return TPX_ERR_FORMAT;
    if (d->mode >= MODE_RGB && d->depth != 8)
        return TPX_ERR_FORMAT;
    img->dpi_x = img->dpi_y = 72;
    d->have_head = 1;
    return TPX_OK;
}

static tpx_status read_colour_map(decoder *d, const uint8_t *p, size_t len)
{
    size_t count = len / 3, i;

    if (d->mode != MODE_INDEXED || d->palette || len % 3 != 0)
        return TPX_ERR_FORMAT;
    if (count == 0 || count > 256)
        return TPX_ERR_FORMAT;
    d->palette_size = 1u << d->depth;
    d->palette = calloc(d->palette_size, 4);
    if (!d->palette)
        return TPX_ERR_MEMORY;
    for (i = 0; i < count; i++) {
        d->palette[i * 4] = p[i * 3];
        d->palette[i * 4 + 1] = p[i * 3 + 1];
        d->palette[i * 4 + 2] = p[i * 3 + 2];
        d->palette[i * 4 + 3] = 255;
    }
    return TPX_OK;
}

static tpx_status read_alpha(decoder *d, const uint8_t *p, size_t len)
{
    size_t i;

    if (d->mode != MODE_INDEXED || len > (1u << d->depth))
        return TPX_ERR_FORMAT;
    for (i = 0; i < len; i++)
        d->palette[i * 4 + 3] = p[i];
    return TPX_OK;
}

static tpx_status read_resolution(decoder *d, const uint8_t *p, size_t len)
{
    uint32_t x, y, span;

    if (len != 7)
        return TPX_ERR_FORMAT;
    x = get16(p);
    y = get16(p + 2);
    span = get16(p + 4);
    if (x == 0 || y == 0)
        return TPX_ERR_FORMAT;
    switch (p[6]) {
    case 'i': /* dots per inch */
        d->img->dpi_x = x;
        d->img->dpi_y = y;
        return TPX_OK;
    case 'm': /* dots per `span` millimetres */
        d->img->dpi_x = x * 254 / (span * 10);
        d->img->dpi_y = y * 254 / (span * 10);
        return TPX_OK;
    default:
        return TPX_ERR_FORMAT;
    }
}

static char *copy_string(const void *src, size_t len)
{
    char *s = malloc(len + 1);

    if (s) {
        memcpy(s, src, len);
        s[len] = '\0';
    }
    return s;
}

static tpx_status add_text(tpx_image *img, const char *key, const uint8_t *value, size_t len)
{
    tpx_text *texts, text;

    if (img->text_count == MAX_TEXTS)
        return TPX_ERR_LIMIT;
    texts = realloc(img->texts, (img->text_count + 1) * sizeof *texts);
    if (!texts)
        return TPX_ERR_MEMORY;
    img->texts = texts;
    text.key = copy_string(key, strlen(key));
    text.value = copy_string(value, len);
    if (!text.key || !text.value) {
        free(text.key);
        free(text.value);
        return TPX_ERR_MEMORY;
    }
    texts[img->text_count++] = text;
    return TPX_OK;
}

static tpx_status read_text(decoder *d, const uint8_t *p, size_t len)
{
    char key[MAX_KEY];
    const uint8_t *sep = memchr(p, '=', len);
    size_t key_len, i;

    if (!sep)
        return TPX_ERR_FORMAT;
    key_len = (size_t)(sep - p);
    if (key_len == 0 || key_len > sizeof key)
        return TPX_ERR_FORMAT;
    for (i = 0; i < key_len; i++) {
        if (!isprint(p[i]))
            return TPX_ERR_FORMAT;
        key[i] = (char)tolower(p[i]);
    }
    key[key_len] = '\0';
    return add_text(d->img, key, sep + 1, len - key_len - 1);
}

/* A later profile replaces an earlier one. */
static tpx_status read_profile(decoder *d, const uint8_t *p, size_t len)
{
    tpx_image *img = d->img;

    if (len < 8)
        return TPX_ERR_TRUNCATED;
    free(img->profile);
    img->profile_size = 0;
    if (memcmp(p, "RGB ", 4) != 0 && memcmp(p, "GRAY", 4) != 0)
        return TPX_ERR_FORMAT;
    img->profile = malloc(len);
    if (!img->profile)
        return TPX_ERR_MEMORY;
    memcpy(img->profile, p, len);
    img->profile_size = len;
    return TPX_OK;
}

/* Thumbnails are runs of RGB565 pixels: a count, then the colour. */
static tpx_status read_thumbnail(decoder *d, const uint8_t *p, size_t len)
{
    tpx_image *img = d->img;
    uint32_t w, h, bytes;
    size_t pos, done = 0;

    if (len < 4 || img->thumb)
        return TPX_ERR_FORMAT;
    w = get16(p);
    h = get16(p + 2);
    if (w == 0 || h == 0)
        return TPX_ERR_FORMAT;
    bytes = w * h * 4;
    if (bytes > MAX_SIDE * MAX_SIDE)
        return TPX_ERR_LIMIT;
    img->thumb = calloc(1, bytes);
    if (!img->thumb)
        return TPX_ERR_MEMORY;
    for (pos = 4; len - pos >= 3; pos += 3) {
        uint32_t colour = get16(p + pos + 1);
        unsigned run = p[pos];

        for (; run > 0 && done < (size_t)w * h; run--, done++) {
            img->thumb[done * 4] = (uint8_t)((colour >> 11) << 3);
            img->thumb[done * 4 + 1] = (uint8_t)((colour >> 5 & 63) << 2);
            img->thumb[done * 4 + 2] = (uint8_t)((colour & 31) << 3);
            img->thumb[done * 4 + 3] = 255;
        }
    }
    img->thumb_width = w;
    img->thumb_height = h;
    return TPX_OK;
}

static tpx_status read_frame(decoder *d, const uint8_t *p, size_t len)
{
    tpx_image *img = d->img;
    tpx_frame *prev, *frame;

    if (len != 3)
        return TPX_ERR_FORMAT;
    if (img->frame_count == MAX_FRAMES)
        return TPX_ERR_LIMIT;
    prev = img->frame_count ? &img->frames[img->frame_count - 1] : NULL;
    if (img->frame_count == d->frame_cap) {
        size_t cap = d->frame_cap ? d->frame_cap * 2 : 4;
        tpx_frame *frames = realloc(img->frames, cap * sizeof *frames);

        if (!frames)
            return TPX_ERR_MEMORY;
        img->frames = frames;
        d->frame_cap = cap;
    }
    frame = &img->frames[img->frame_count];
    frame->rgba = calloc(1, frame_bytes(img));
    if (!frame->rgba)
        return TPX_ERR_MEMORY;
    frame->delay_ms = get16(p);
    if (prev && (p[2] & FRAME_SAME_DELAY))
        frame->delay_ms = prev->delay_ms;
    if (prev && (p[2] & FRAME_KEEP))
        memcpy(frame->rgba, prev->rgba, frame_bytes(img));
    img->frame_count++;
    return TPX_OK;
}

/* Returns the number of input bytes used, or 0 if the row is malformed. */
static size_t unpack_rle(uint8_t *row, size_t want, const uint8_t *p, size_t len)
{
    size_t in = 0, out = 0;

    while (out < want) {
        size_t run;

        if (len - in < 2)
            return 0;
        run = (size_t)(p[in] & 0x7f) + 1;
        if (run > want - out)
            return 0;
        if (p[in++] & 0x80) {
            memset(row + out, p[in++], run);
        } else {
            if (run > len - in)
                return 0;
            memcpy(row + out, p + in, run);
            in += run;
        }
        out += run;
    }
    return in;
}

static void expand_row(const decoder *d, const uint8_t *row, uint8_t *dst)
{
    unsigned mask = (1u << d->depth) - 1;
    size_t x;

    for (x = 0; x < d->img->width; x++, dst += 4) {
        size_t bit = x * d->depth;
        unsigned v = row[bit / 8] >> (8 - d->depth - bit % 8) & mask;

        dst[3] = 255;
        if (d->mode == MODE_GREY)
            memset(dst, (int)(v * 255 / mask), 3);
        else if (d->mode == MODE_INDEXED)
            memcpy(dst, d->palette + v * 4, 4);
        else if (d->mode == MODE_RGB)
            memcpy(dst, row + x * 3, 3);
        else
            memcpy(dst, row + x * 4, 4);
    }
}

static tpx_status read_rows(decoder *d, const uint8_t *p, size_t len)
{
    tpx_image *img = d->img;
    size_t stride = row_bytes(d), pos = 4, i;
    uint32_t y, end;
    uint8_t *row, *canvas;

    if (len < 4 || img->frame_count == 0 || (d->mode == MODE_INDEXED && !d->palette))
        return TPX_ERR_FORMAT;
    y = get16(p);
    end = y + get16(p + 2);
    if (end > img->height)
        return TPX_ERR_FORMAT;
    row = calloc(1, stride);
    if (!row)
        return TPX_ERR_MEMORY;
    canvas = img->frames[img->frame_count - 1].rgba;
    for (; y < end && pos < len; y++) {
        unsigned coding = p[pos++];
        size_t used = 0;

        if (coding == CODING_RLE) {
            used = unpack_rle(row, stride, p + pos, len - pos);
        } else if (coding <= CODING_DELTA && len - pos >= stride) {
            for (i = 0; i < stride; i++)
                row[i] = (uint8_t)(p[pos + i] + (coding == CODING_DELTA ? row[i] : 0));
            used = stride;
        }
        if (used == 0)
            break;
        pos += used;
        expand_row(d, row, canvas + (size_t)y * img->width * 4);
    }
    free(row);
    return y == end ? TPX_OK : TPX_ERR_TRUNCATED;
}

/* Copies a rectangle from any frame so far into the current one. */
static tpx_status read_tile(decoder *d, const uint8_t *p, size_t len)
{
    tpx_image *img = d->img;
    size_t pitch = (size_t)img->width * 4;
    uint32_t sx, sy, dx, dy, w, h, y;
    const uint8_t *src;
    uint8_t *dst;

    if (len != 13 || p[0] >= img->frame_count)
        return TPX_ERR_FORMAT;
    sx = get16(p + 1);
    sy = get16(p + 3);
    dx = get16(p + 5);
    dy = get16(p + 7);
    w = get16(p + 9);
    h = get16(p + 11);
    if (dx + w > img->width || dy + h > img->height)
        return TPX_ERR_FORMAT;
    if (sx + w > img->width || sy + h > img->width)
        return TPX_ERR_FORMAT;
    src = img->frames[p[0]].rgba;
    dst = img->frames[img->frame_count - 1].rgba;
    for (y = 0; y < h; y++)
        memmove(dst + (dy + y) * pitch + dx * 4, src + (sy + y) * pitch + sx * 4, w * 4);
    return TPX_OK;
}

static const struct {
    char tag[5];
    tpx_status (*read)(decoder *, const uint8_t *, size_t);
} readers[] = {
    {"HEAD", read_head},       {"CMAP", read_colour_map}, {"ALPH", read_alpha},
    {"reso", read_resolution}, {"text", read_text},       {"prof", read_profile},
    {"thum", read_thumbnail},  {"FRAM", read_frame},      {"ROWS", read_rows},
    {"TILE", read_tile},
};

static tpx_status read_chunk(decoder *d, const uint8_t *tag, const uint8_t *p, size_t len)
{
    size_t i;

    if (!d->have_head && memcmp(tag, "HEAD", 4) != 0)
        return TPX_ERR_FORMAT;
    for (i = 0; i < sizeof readers / sizeof readers[0]; i++)
        if (memcmp(tag, readers[i].tag, 4) == 0)
            return readers[i].read(d, p, len);
    /* Unknown chunks may be skipped if their tag starts in lower case. */
    return islower(tag[0]) ? TPX_OK : TPX_ERR_FORMAT;
}

tpx_status tpx_decode(const uint8_t *data, size_t size, tpx_image **out)
{
    decoder d = {0};
    size_t pos = sizeof signature;
    tpx_status status = TPX_OK;

    *out = NULL;
    if (size < sizeof signature || memcmp(data, signature, sizeof signature) != 0)
        return TPX_ERR_SIGNATURE;
    d.img = calloc(1, sizeof *d.img);
    if (!d.img)
        return TPX_ERR_MEMORY;
    while (status == TPX_OK) {
        size_t len;

        if (size - pos < 8 || (len = get32(data + pos + 4)) > size - pos - 8) {
            status = TPX_ERR_TRUNCATED;
            break;
        }
        if (memcmp(data + pos, "DONE", 4) == 0)
            break;
        status = read_chunk(&d, data + pos, data + pos + 8, len);
        pos += 8 + len;
    }
    free(d.palette);
    if (status == TPX_OK && d.img->frame_count == 0)
        status = TPX_ERR_FORMAT;
    if (status == TPX_OK)
        *out = d.img;
    else
        tpx_free(d.img);
    return status;
}

const char *tpx_get_text(const tpx_image *image, const char *key)
{
    size_t i;

    for (i = 0; i < image->text_count; i++)
        if (strcmp(image->texts[i].key, key) == 0)
            return image->texts[i].value;
    return NULL;
}

const char *tpx_strerror(tpx_status status)
{
    switch (status) {
    case TPX_OK: return "success";
    case TPX_ERR_SIGNATURE: return "not a TPX file";
    case TPX_ERR_TRUNCATED: return "file is truncated";
    case TPX_ERR_FORMAT: return "malformed chunk";
    case TPX_ERR_LIMIT: return "image is too large";
    case TPX_ERR_MEMORY: return "out of memory";
    }
    return "unknown error";
}

void tpx_free(tpx_image *image)
{
    size_t i;

    if (!image)
        return;
    for (i = 0; i < image->frame_count; i++)
        free(image->frames[i].rgba);
    for (i = 0; i < image->text_count; i++) {
        free(image->texts[i].key);
        free(image->texts[i].value);
    }
    free(image->frames);
    free(image->texts);
    free(image->profile);
    free(image->thumb);
    free(image);
}
