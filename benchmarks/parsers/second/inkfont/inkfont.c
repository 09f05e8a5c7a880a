/*
 * inkfont - reader for INKF outline and bitmap fonts
 *
 * A file is "INKF", a version, a table count and a directory of
 * (tag, offset, length) entries. All numbers are big-endian.
 */
#include "inkfont.h"

#include <stdlib.h>
#include <string.h>

#define U16(p) ((unsigned)(p)[0] << 8 | (p)[1])
#define S16(p) ((int16_t)U16(p))
#define U32(p) ((uint32_t)U16(p) << 16 | U16((p) + 2))
#define TAG(a, b, c, d) ((uint32_t)(a) << 24 | (b) << 16 | (c) << 8 | (d))

#define MAX_TABLES 32
#define MAX_POINTS 4096
#define MAX_PARTS 6
#define MAX_NAME 96
#define HINT_STACK 16
#define HINT_SLOTS 8

enum { GLYPH_EMPTY, GLYPH_SIMPLE, GLYPH_COMPOUND };
enum { PT_ON = 1, PT_END = 2, PT_WIDE = 4, PT_REPEAT = 8 };
enum { OP_PUSH = 1, OP_POP, OP_ADD, OP_PPEM, OP_STORE, OP_LOAD, OP_SKIPZ, OP_MOVEX, OP_MOVEY };
enum { PIX_MONO, PIX_GREY, PIX_INDEXED };

struct table {
    uint8_t *data;
    uint32_t size;
};

struct range {
    uint32_t first;
    uint16_t count, glyph;
};

struct pair {
    uint16_t left, right;
    int16_t amount;
};

struct ink_font {
    unsigned units_per_em;
    unsigned nglyphs;
    char *names[INK_NAME_COUNT];
    struct range *ranges;
    unsigned nranges;
    struct pair *pairs;
    unsigned npairs;
    uint32_t *palette;
    struct table glyphs;
    struct table strikes;
};

static ink_status read_head(ink_font *f, const struct table *t)
{
    if (t->size < 4)
        return INK_ERR_TRUNCATED;
    f->units_per_em = U16(t->data);
    f->nglyphs = U16(t->data + 2);
    if (f->units_per_em < 16 || f->nglyphs == 0)
        return INK_ERR_FORMAT;
    return INK_OK;
}

static char *ucs2_to_utf8(const uint8_t *src, unsigned units)
{
    char text[MAX_NAME];
    size_t n = 0;

    for (unsigned i = 0; i < units && n < sizeof text - 1; i++) {
        unsigned c = U16(src + 2 * i);
        if (c < 0x80) {
            text[n++] = (char)c;
        } else if (c < 0x800) {
            text[n++] = (char)(0xC0 | c >> 6);
            text[n++] = (char)(0x80 | (c & 0x3F));
        } else {
            text[n++] = (char)(0xE0 | c >> 12);
            text[n++] = (char)(0x80 | (c >> 6 & 0x3F));
            text[n++] = (char)(0x80 | (c & 0x3F));
        }
    }
    text[n++] = '\0';

    char *copy = malloc(n);
    return copy ? memcpy(copy, text, n) : NULL;
}

static ink_status read_names(ink_font *f, const struct table *t)
{
    size_t pos = 0;

    while (t->size - pos >= 2) {
        unsigned id = t->data[pos];
        unsigned units = t->data[pos + 1];
        pos += 2;
        if (units * 2 > t->size - pos)
            return INK_ERR_TRUNCATED;
        if (id < INK_NAME_COUNT && !f->names[id]) {
            f->names[id] = ucs2_to_utf8(t->data + pos, units);
            if (!f->names[id])
                return INK_ERR_MEMORY;
        }
        pos += units * 2;
    }
    return INK_OK;
}

static ink_status read_cmap(ink_font *f, const struct table *t)
{
    unsigned n = t->size / 8;

    if (f->ranges || n == 0)
        return INK_OK;
    f->ranges = calloc(n, sizeof *f->ranges);
    if (!f->ranges)
        return INK_ERR_MEMORY;
    for (unsigned i = 0; i < n; i++) {
        const uint8_t *p = t->data + (size_t)i * 8;
        f->ranges[i].first = U32(p);
        f->ranges[i].count = (uint16_t)U16(p + 4);
        f->ranges[i].glyph = (uint16_t)U16(p + 6);
        if (i > 0 && f->ranges[i].first <= f->ranges[i - 1].first)
            return INK_ERR_FORMAT;
    }
    f->nranges = n;
    return INK_OK;
}

/* Several kerning tables may be present; their pairs are concatenated. */
static ink_status read_kern(ink_font *f, const struct table *t)
{
    if (t->size < 2)
        return INK_ERR_TRUNCATED;
    unsigned n = U16(t->data);
    if (n > (t->size - 2) / 6)
        return INK_ERR_TRUNCATED;
    if (n == 0)
        return INK_OK;

    struct pair *all = realloc(f->pairs, (f->npairs + n) * sizeof *all);
    if (!all)
        return INK_ERR_MEMORY;
    for (unsigned i = 0; i < n; i++) {
        const uint8_t *p = t->data + 2 + i * 6;
        struct pair *k = &all[f->npairs + i];
        k->left = (uint16_t)U16(p);
        k->right = (uint16_t)U16(p + 2);
        k->amount = S16(p + 4);
        if (k->left >= f->nglyphs || k->right >= f->nglyphs) {
            free(all);
            return INK_ERR_FORMAT;
        }
    }
    f->pairs = all;
    f->npairs += n;
    return INK_OK;
}

static ink_status read_palette(ink_font *f, const struct table *t)
{
    if (t->size % 4 != 0 || t->size > 256 * 4)
        return INK_ERR_FORMAT;
    if (!f->palette)
        f->palette = calloc(256, sizeof *f->palette);
    if (!f->palette)
        return INK_ERR_MEMORY;
    for (unsigned i = 0; i < t->size / 4; i++)
        f->palette[i] = U32(t->data + i * 4);
    return INK_OK;
}

static ink_status keep_table(struct table *dst, struct table *src)
{
    free(dst->data);
    *dst = *src;
    src->data = NULL;
    return INK_OK;
}

static ink_status read_table(ink_font *f, const uint8_t *file, uint32_t size, const uint8_t *entry)
{
    uint32_t tag = U32(entry);
    uint32_t offset = U32(entry + 4);
    struct table t = { NULL, U32(entry + 8) };
    ink_status st;

    if (t.size > size || offset + t.size > size)
        return INK_ERR_TRUNCATED;
    t.data = malloc(t.size ? t.size : 1);
    if (!t.data)
        return INK_ERR_MEMORY;
    memcpy(t.data, file + offset, t.size);

    switch (tag) {
    case TAG('h', 'e', 'a', 'd'): st = read_head(f, &t); break;
    case TAG('n', 'a', 'm', 'e'): st = read_names(f, &t); break;
    case TAG('c', 'm', 'a', 'p'): st = read_cmap(f, &t); break;
    case TAG('k', 'e', 'r', 'n'): st = read_kern(f, &t); break;
    case TAG('i', 'n', 'k', 's'): st = read_palette(f, &t); break;
    case TAG('d', 'r', 'a', 'w'): st = keep_table(&f->glyphs, &t); break;
    case TAG('b', 'i', 't', 's'): st = keep_table(&f->strikes, &t); break;
    default: st = INK_OK; break;
    }
    free(t.data);
    return st;
}

ink_status ink_open(const uint8_t *data, size_t size, ink_font **out)
{
    *out = NULL;
    if (size < 8)
        return INK_ERR_TRUNCATED;
    if (size > UINT32_MAX || memcmp(data, "INKF", 4) != 0 || U16(data + 4) != 1)
        return INK_ERR_FORMAT;

    unsigned ntables = U16(data + 6);
    if (ntables > MAX_TABLES)
        return INK_ERR_FORMAT;
    if (8 + ntables * 12 > size)
        return INK_ERR_TRUNCATED;

    ink_font *f = calloc(1, sizeof *f);
    if (!f)
        return INK_ERR_MEMORY;

    ink_status st = INK_OK;
    for (unsigned i = 0; i < ntables && st == INK_OK; i++)
        st = read_table(f, data, (uint32_t)size, data + 8 + i * 12);
    if (st == INK_OK && f->nglyphs == 0)
        st = INK_ERR_FORMAT;
    if (st != INK_OK) {
        ink_close(f);
        return st;
    }
    *out = f;
    return INK_OK;
}

void ink_close(ink_font *f)
{
    if (!f)
        return;
    for (unsigned i = 0; i < INK_NAME_COUNT; i++)
        free(f->names[i]);
    free(f->ranges);
    free(f->pairs);
    free(f->palette);
    free(f->glyphs.data);
    free(f->strikes.data);
    free(f);
}

unsigned ink_glyph_count(const ink_font *f)
{
    return f->nglyphs;
}

const char *ink_name(const ink_font *f, unsigned id)
{
    return id < INK_NAME_COUNT && f->names[id] ? f->names[id] : "";
}

unsigned ink_glyph_index(const ink_font *f, uint32_t cp)
{
    unsigned lo = 0, hi = f->nranges;

    while (lo < hi) {
        unsigned mid = lo + (hi - lo) / 2;
        const struct range *r = &f->ranges[mid];
        if (cp < r->first) {
            hi = mid;
        } else if (cp - r->first >= r->count) {
            lo = mid + 1;
        } else {
            unsigned glyph = r->glyph + (cp - r->first);
            return glyph < f->nglyphs ? glyph : 0;
        }
    }
    return 0;
}

int ink_kerning(const ink_font *f, unsigned left, unsigned right)
{
    for (unsigned i = 0; i < f->npairs; i++)
        if (f->pairs[i].left == left && f->pairs[i].right == right)
            return f->pairs[i].amount;
    return 0;
}

/* The "draw" table starts with nglyphs + 1 offsets into itself. */
static ink_status find_glyph(const ink_font *f, unsigned glyph, const uint8_t **p, const uint8_t **end)
{
    if (glyph >= f->nglyphs || glyph * 2 + 4 > f->glyphs.size)
        return INK_ERR_NOT_FOUND;

    unsigned from = U16(f->glyphs.data + glyph * 2);
    unsigned to = U16(f->glyphs.data + glyph * 2 + 2);
    if (to > f->glyphs.size || from + 3 > to)
        return INK_ERR_TRUNCATED;
    *p = f->glyphs.data + from;
    *end = f->glyphs.data + to;
    return INK_OK;
}

static int32_t scale(const ink_font *f, int32_t units, unsigned ppem)
{
    return (int32_t)((int64_t)units * ppem / f->units_per_em);
}

static int32_t shift(int32_t v, int32_t by)
{
    int64_t sum = (int64_t)v + by;
    return sum > INT32_MAX ? INT32_MAX : sum < INT32_MIN ? INT32_MIN : (int32_t)sum;
}

static ink_status run_hints(const uint8_t *p, const uint8_t *end, ink_point *pts, unsigned n, unsigned ppem)
{
    static const uint8_t operands[] = { 0, 0, 1, 2, 0, 2, 1, 1, 2, 2 };
    int32_t stack[HINT_STACK];
    int32_t slots[HINT_SLOTS];
    unsigned sp = 0;

    while (p < end) {
        unsigned op = *p++;
        if (op >= sizeof operands || sp < operands[op])
            return INK_ERR_FORMAT;
        int32_t b = operands[op] > 0 ? stack[--sp] : 0;
        int32_t a = operands[op] > 1 ? stack[--sp] : 0;

        switch (op) {
        case OP_PUSH:
            if (p == end || sp == HINT_STACK)
                return INK_ERR_FORMAT;
            stack[sp++] = (int8_t)*p++;
            break;
        case OP_PPEM:
            if (sp == HINT_STACK)
                return INK_ERR_FORMAT;
            stack[sp++] = (int32_t)ppem;
            break;
        case OP_ADD:
            stack[sp++] = shift(a, b);
            break;
        case OP_STORE:
        case OP_LOAD:
            if (b < 0 || b >= HINT_SLOTS)
                return INK_ERR_FORMAT;
            if (op == OP_STORE)
                slots[b] = a;
            else
                stack[sp++] = slots[b];
            break;
        case OP_SKIPZ:
            if (p == end || *p >= end - p)
                return INK_ERR_FORMAT;
            if (b == 0)
                p += *p;
            p++;
            break;
        case OP_MOVEX:
        case OP_MOVEY:
            if (a < 0 || (unsigned)a >= n)
                return INK_ERR_FORMAT;
            if (op == OP_MOVEX)
                pts[a].x = shift(pts[a].x, b);
            else
                pts[a].y = shift(pts[a].y, b);
            break;
        default:
            break;
        }
    }
    return INK_OK;
}

static const uint8_t *unpack_flags(const uint8_t *p, const uint8_t *end, uint8_t *flags, unsigned n)
{
    unsigned i = 0;

    while (i < n) {
        if (p == end)
            return NULL;
        uint8_t flag = *p++;
        flags[i++] = flag;
        if (flag & PT_REPEAT) {
            if (p == end)
                return NULL;
            for (unsigned run = *p++; run > 0; run--)
                flags[i++] = flag;
        }
    }
    return p;
}

static ink_status add_simple(const ink_font *f, const uint8_t *p, const uint8_t *end, unsigned ppem,
                             ink_outline *o)
{
    if (end - p < 2)
        return INK_ERR_TRUNCATED;
    unsigned n = U16(p);
    if (n == 0 || n > MAX_POINTS - o->count)
        return INK_ERR_FORMAT;

    ink_point *pts = realloc(o->points, (o->count + n) * sizeof *pts);
    if (!pts)
        return INK_ERR_MEMORY;
    o->points = pts;
    pts += o->count;

    uint8_t *flags = malloc(n);
    if (!flags)
        return INK_ERR_MEMORY;
    p = unpack_flags(p + 2, end, flags, n);

    int32_t x = 0, y = 0;
    for (unsigned i = 0; p && i < n; i++) {
        int wide = flags[i] & PT_WIDE;
        if (end - p < (wide ? 4 : 2)) {
            p = NULL;
            break;
        }
        x += wide ? S16(p) : (int8_t)p[0];
        y += wide ? S16(p + 2) : (int8_t)p[1];
        p += wide ? 4 : 2;
        pts[i].x = scale(f, x % 65536, ppem);
        pts[i].y = scale(f, y % 65536, ppem);
        pts[i].on_curve = (flags[i] & PT_ON) != 0;
        pts[i].ends_contour = (flags[i] & PT_END) != 0 || i == n - 1;
    }
    free(flags);
    if (!p)
        return INK_ERR_TRUNCATED;
    o->count += n;
    return run_hints(p, end, pts, n, ppem);
}

static ink_status add_glyph(const ink_font *f, unsigned glyph, unsigned ppem, ink_outline *o)
{
    const uint8_t *p, *end;
    ink_status st = find_glyph(f, glyph, &p, &end);
    if (st != INK_OK)
        return st;

    unsigned kind = p[0];
    p += 3;
    if (kind == GLYPH_EMPTY)
        return INK_OK;
    if (kind == GLYPH_SIMPLE)
        return add_simple(f, p, end, ppem, o);
    if (kind != GLYPH_COMPOUND || end - p > MAX_PARTS * 6)
        return INK_ERR_FORMAT;

    for (; end - p >= 6; p += 6) {
        unsigned part = U16(p);
        size_t first = o->count;
        if (part == glyph)
            return INK_ERR_FORMAT;
        st = add_glyph(f, part, ppem, o);
        if (st != INK_OK)
            return st;
        for (size_t i = first; i < o->count; i++) {
            o->points[i].x = shift(o->points[i].x, scale(f, S16(p + 2), ppem));
            o->points[i].y = shift(o->points[i].y, scale(f, S16(p + 4), ppem));
        }
    }
    return INK_OK;
}

ink_status ink_load_outline(const ink_font *f, unsigned glyph, unsigned ppem, ink_outline *out)
{
    const uint8_t *p, *end;

    memset(out, 0, sizeof *out);
    ink_status st = find_glyph(f, glyph, &p, &end);
    if (st != INK_OK)
        return st;
    out->advance = scale(f, S16(p + 1), ppem);
    st = add_glyph(f, glyph, ppem, out);
    if (st != INK_OK)
        ink_outline_free(out);
    return st;
}

void ink_outline_free(ink_outline *o)
{
    free(o->points);
    memset(o, 0, sizeof *o);
}

static size_t row_bytes(unsigned format, unsigned width)
{
    return format == PIX_MONO ? (width + 7) / 8 : width;
}

static void expand_row(const ink_font *f, unsigned format, const uint8_t *src, uint32_t *dst, unsigned width)
{
    for (unsigned x = 0; x < width; x++) {
        if (format == PIX_MONO)
            dst[x] = src[x / 8] >> (7 - x % 8) & 1 ? 0xFF : 0;
        else if (format == PIX_GREY)
            dst[x] = src[x];
        else
            dst[x] = f->palette[src[x]];
    }
}

/* Each image is: glyph, ppem, format, width, height, advance, rows. */
ink_status ink_load_bitmap(const ink_font *f, unsigned glyph, unsigned ppem, ink_bitmap *out)
{
    const uint8_t *best = NULL;
    size_t pos = 0;

    memset(out, 0, sizeof *out);
    while (f->strikes.size - pos >= 7) {
        const uint8_t *p = f->strikes.data + pos;
        if (p[3] > PIX_INDEXED || p[4] == 0 || p[5] == 0)
            return INK_ERR_FORMAT;
        size_t bytes = row_bytes(p[3], p[4]) * p[5];
        if (bytes > f->strikes.size - pos - 7)
            return INK_ERR_TRUNCATED;
        if (U16(p) == glyph && (!best || abs(p[2] - (int)ppem) < abs(best[2] - (int)ppem)))
            best = p;
        pos += 7 + bytes;
    }
    if (!best)
        return INK_ERR_NOT_FOUND;

    unsigned format = best[3], width = best[4], height = best[5];
    out->advance = best[6] * ppem / best[2];
    out->pixels = malloc((size_t)width * height * sizeof *out->pixels);
    if (!out->pixels)
        return INK_ERR_MEMORY;
    out->width = width;
    out->height = height;
    for (unsigned y = 0; y < height; y++)
        expand_row(f, format, best + 7 + y * row_bytes(format, width), out->pixels + y * width, width);
    return INK_OK;
}

void ink_bitmap_free(ink_bitmap *b)
{
    free(b->pixels);
    memset(b, 0, sizeof *b);
}
