/* sarc - list, test and print the members of a SARC archive.
 *
 * An archive is "SARC", a version byte and a 16-bit member count, then the
 * members: a fixed header, the name, extra fields and the packed data.
 * Numbers are little-endian.
 */
#define _POSIX_C_SOURCE 200809L

#include <fnmatch.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MEMBER_HEADER 20
#define MAX_SIZE (1u << 22)
#define MAX_BITS 15
#define NO_PARENT 0xffff

enum { KIND_FILE, KIND_DIR, KIND_LINK };
enum { STORED, RUNS, LZ, HUFFMAN, SPARSE, METHOD_COUNT };

struct member {
    unsigned kind, method, parent, date, sum;
    uint32_t size, packed_size;
    long offset;
    char *name;
    char *comment;
    char *target;
    char owner[16];
};

struct archive {
    FILE *fp;
    struct member *members;
    unsigned count;
};

struct options {
    int list, test, print, verbose;
    const char *pattern;
};

struct bits {
    const uint8_t *p;
    size_t size, pos;
};

static const char *const method_names[METHOD_COUNT] = {"stored", "runs", "lz", "huffman", "sparse"};

static int complain(const char *message)
{
    fprintf(stderr, "sarc: %s\n", message);
    return -1;
}

static unsigned le16(const uint8_t *p)
{
    return p[0] | (unsigned)p[1] << 8;
}

static uint32_t le32(const uint8_t *p)
{
    return le16(p) | (uint32_t)le16(p + 2) << 16;
}

/* Reads `n` bytes into a new buffer and terminates them. */
static void *read_block(FILE *fp, size_t n)
{
    char *buf = malloc(n + 1);

    if (!buf) {
        complain("out of memory");
        return NULL;
    }
    if (fread(buf, 1, n, fp) != n) {
        complain("unexpected end of archive");
        free(buf);
        return NULL;
    }
    buf[n] = '\0';
    return buf;
}

static int set_string(char **field, const uint8_t *p, size_t len)
{
    char *s = strndup((const char *)p, len);

    if (!s)
        return complain("out of memory");
    free(*field);
    *field = s;
    return 0;
}

static int parse_extra(struct member *m, const uint8_t *p, size_t size)
{
    while (size >= 2) {
        unsigned tag = p[0];
        size_t len = p[1];

        if (len > size - 2)
            return complain("bad extra field");
        p += 2;
        switch (tag) {
        case 'C':
            if (set_string(&m->comment, p, len) != 0)
                return -1;
            break;
        case 'L':
            if (set_string(&m->target, p, len) != 0)
                return -1;
            break;
        case 'O':
            snprintf(m->owner, sizeof m->owner, "%.*s", (int)len, (const char *)p);
            break;
        default:
            break;
        }
        p += len;
        size -= len + 2;
    }
    return 0;
}

static int read_member(struct archive *ar, struct member *m)
{
    uint8_t h[MEMBER_HEADER];
    uint8_t *extra;
    int rc;

    if (fread(h, 1, sizeof h, ar->fp) != sizeof h || h[0] != 'M' || h[1] != 'B')
        return complain("bad member header");
    m->kind = h[2];
    m->method = h[3];
    m->parent = le16(h + 4);
    m->date = le16(h + 6);
    m->size = le32(h + 8);
    m->packed_size = le32(h + 12);
    m->sum = le16(h + 16);
    if (m->kind > KIND_LINK || m->method >= METHOD_COUNT)
        return complain("unsupported member");
    if (m->size > MAX_SIZE || m->packed_size > MAX_SIZE)
        return complain("member is too large");
    if (m->parent != NO_PARENT && m->parent >= ar->count)
        return complain("bad parent directory");
    if (!(m->name = read_block(ar->fp, h[18])))
        return -1;
    if (m->name[0] == '\0' || strchr(m->name, '/')) {
        free(m->name);
        return complain("bad member name");
    }
    if (!(extra = read_block(ar->fp, h[19])))
        return -1;
    rc = parse_extra(m, extra, h[19]);
    free(extra);
    if (rc != 0)
        return -1;
    m->offset = ftell(ar->fp);
    if (m->offset < 0 || fseek(ar->fp, (long)m->packed_size, SEEK_CUR) != 0)
        return complain("cannot seek");
    return 0;
}

static int open_archive(struct archive *ar, const char *path)
{
    uint8_t h[7];
    unsigned i, count;

    ar->fp = fopen(path, "rb");
    if (!ar->fp) {
        perror(path);
        return -1;
    }
    if (fread(h, 1, sizeof h, ar->fp) != sizeof h || memcmp(h, "SARC", 4) != 0)
        return complain("not a SARC archive");
    if (h[4] != 1)
        return complain("unsupported version");
    count = le16(h + 5);
    if (count > 4096)
        return complain("too many members");
    ar->members = calloc(count + 1, sizeof *ar->members);
    if (!ar->members)
        return complain("out of memory");
    ar->count = count;
    for (i = 0; i < count; i++)
        if (read_member(ar, &ar->members[i]) != 0)
            return -1;
    for (i = 0; i < count; i++) {
        unsigned parent = ar->members[i].parent;

        if (parent != NO_PARENT && ar->members[parent].kind != KIND_DIR)
            return complain("parent is not a directory");
    }
    return 0;
}

static void close_archive(struct archive *ar)
{
    unsigned i;

    for (i = 0; i < ar->count; i++) {
        free(ar->members[i].name);
        free(ar->members[i].comment);
        free(ar->members[i].target);
    }
    free(ar->members);
    if (ar->fp)
        fclose(ar->fp);
}

static int build_path(const struct archive *ar, const struct member *m, char *buf, size_t cap)
{
    size_t used = 0;
    int n;

    if (m->parent != NO_PARENT) {
        if (build_path(ar, &ar->members[m->parent], buf, cap) != 0)
            return -1;
        used = strlen(buf);
    }
    n = snprintf(buf + used, cap - used, "%s%s", m->name, m->kind == KIND_DIR ? "/" : "");
    if (n < 0 || (size_t)n >= cap - used)
        return complain("path is too long");
    return 0;
}

/* 0x90 is followed by a count of repeats of the previous byte, or by 0 for itself. */
static int unpack_runs(const uint8_t *in, size_t in_size, uint8_t *out, size_t size)
{
    size_t i = 0, o = 0;
    uint8_t prev = 0;

    while (i < in_size && o < size) {
        uint8_t c = in[i++];
        size_t run = 1;

        if (c == 0x90) {
            if (i == in_size)
                return -1;
            if (in[i] != 0) {
                c = prev;
                run = in[i];
            }
            i++;
        }
        if (run > size - o)
            return -1;
        memset(out + o, c, run);
        o += run;
        prev = c;
    }
    return o == size ? 0 : -1;
}

/* A flag byte covers eight items: literals, or 12-bit distances with 4-bit lengths. */
static int unpack_lz(const uint8_t *in, size_t in_size, uint8_t *out, size_t size)
{
    size_t i = 0, o = 0;
    unsigned flags = 1;

    while (o < size && i < in_size) {
        if (flags == 1) {
            flags = in[i++] | 0x100u;
            continue;
        }
        if (flags & 1) {
            size_t distance, len;

            if (in_size - i < 2)
                return -1;
            distance = (le16(in + i) >> 4) + 1;
            len = (in[i] & 15u) + 3;
            i += 2;
            if (len > size - o)
                return -1;
            for (; len > 0; len--, o++)
                out[o] = *(out + o - distance);
        } else {
            out[o++] = in[i++];
        }
        flags >>= 1;
    }
    return o == size ? 0 : -1;
}

static int next_bit(struct bits *b)
{
    size_t pos = b->pos;

    if (pos / 8 >= b->size)
        return -1;
    b->pos++;
    return b->p[pos / 8] >> (7 - pos % 8) & 1;
}

static int next_symbol(struct bits *b, const unsigned *counts, const uint8_t *symbols)
{
    unsigned code = 0, first = 0, index = 0, len;

    for (len = 1; len <= MAX_BITS; len++) {
        int bit = next_bit(b);

        if (bit < 0)
            return -1;
        code = code << 1 | (unsigned)bit;
        if (code - first < counts[len])
            return symbols[index + code - first];
        index += counts[len];
        first = (first + counts[len]) << 1;
    }
    return -1;
}

/* Each table byte is a code length and how many more symbols share it. */
static int read_lengths(const uint8_t *in, size_t in_size, uint8_t lengths[256], size_t *used)
{
    size_t i = 0, n = 0;

    while (n < 256) {
        unsigned repeat;

        if (i == in_size)
            return -1;
        repeat = (in[i] >> 4) + 1u;
        while (repeat-- > 0)
            lengths[n++] = in[i] & 15;
        i++;
    }
    *used = i;
    return 0;
}

static int unpack_huffman(const uint8_t *in, size_t in_size, uint8_t *out, size_t size)
{
    uint8_t lengths[256], symbols[256];
    unsigned counts[MAX_BITS + 1] = {0};
    unsigned len, sym, n = 0;
    struct bits b;
    size_t used, o;

    if (read_lengths(in, in_size, lengths, &used) != 0)
        return -1;
    for (len = 1; len <= MAX_BITS; len++) {
        for (sym = 0; sym < 256; sym++) {
            if (lengths[sym] == len) {
                symbols[n++] = (uint8_t)sym;
                counts[len]++;
            }
        }
    }
    b.p = in + used;
    b.size = in_size - used;
    b.pos = 0;
    for (o = 0; o < size; o++) {
        int c = next_symbol(&b, counts, symbols);

        if (c < 0)
            return -1;
        out[o] = (uint8_t)c;
    }
    return 0;
}

/* A table of (offset, length) extents, then their bytes; the rest is zero. */
static int unpack_sparse(const uint8_t *in, size_t in_size, uint8_t *out, size_t size)
{
    uint32_t count, table, i;
    size_t total = 0, pos;

    if (in_size < 4)
        return -1;
    count = le32(in);
    table = count * 8;
    if (table > in_size - 4)
        return -1;
    for (i = 0; i < count; i++)
        total += le32(in + 8 + (size_t)i * 8);
    pos = 4 + (size_t)table;
    if (total != in_size - pos)
        return -1;
    memset(out, 0, size);
    for (i = 0; i < count; i++) {
        size_t offset = le32(in + 4 + (size_t)i * 8);
        size_t len = le32(in + 8 + (size_t)i * 8);

        if (offset > size || len > size - offset)
            return -1;
        memcpy(out + offset, in + pos, len);
        pos += len;
    }
    return 0;
}

static unsigned checksum(const uint8_t *p, size_t n)
{
    unsigned a = 0, b = 0;

    while (n-- > 0) {
        a = (a + *p++) % 255;
        b = (b + a) % 255;
    }
    return b << 8 | a;
}

static int unpack(const struct member *m, const uint8_t *in, uint8_t *out)
{
    switch (m->method) {
    case RUNS:
        return unpack_runs(in, m->packed_size, out, m->size);
    case LZ:
        return unpack_lz(in, m->packed_size, out, m->size);
    case HUFFMAN:
        return unpack_huffman(in, m->packed_size, out, m->size);
    case SPARSE:
        return unpack_sparse(in, m->packed_size, out, m->size);
    default:
        if (m->packed_size != m->size)
            return -1;
        memcpy(out, in, m->size);
        return 0;
    }
}

static int extract(struct archive *ar, const struct member *m, FILE *sink)
{
    uint8_t *in, *out;
    int rc = 0;

    if (fseek(ar->fp, m->offset, SEEK_SET) != 0)
        return complain("cannot seek");
    if (!(in = read_block(ar->fp, m->packed_size)))
        return -1;
    out = malloc(m->size ? m->size : 1);
    if (!out)
        rc = complain("out of memory");
    else if (unpack(m, in, out) != 0)
        rc = complain("corrupt data");
    else if (checksum(out, m->size) != m->sum)
        rc = complain("checksum mismatch");
    else if (sink && fwrite(out, 1, m->size, sink) != m->size)
        rc = complain("write error");
    free(out);
    free(in);
    return rc;
}

/* Dates hold years since 1980, the month and the day; 0 means unknown. */
static void print_date(unsigned date)
{
    static const char *const months[] = {"???", "Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                         "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    unsigned month = date >> 5 & 15;

    printf("%2u %s %4u ", date & 31, months[month], 1980 + (date >> 9));
}

static void print_details(const struct member *m)
{
    unsigned percent = 100;

    if (m->method != STORED)
        percent = m->packed_size * 100 / m->size;
    printf("%-8s %-7s %3u%% ", m->owner[0] ? m->owner : "-", method_names[m->method], percent);
}

static void list_member(const struct member *m, const char *path, int verbose)
{
    printf("%c %8lu ", "-dl"[m->kind], (unsigned long)m->size);
    print_date(m->date);
    if (verbose)
        print_details(m);
    fputs(path, stdout);
    if (m->kind == KIND_LINK) {
        const char *note = m->target[0] == '/' ? " (absolute)" : "";

        printf(" -> %s%s", m->target, note);
    }
    putchar('\n');
    if (verbose && m->comment)
        printf("    %s\n", m->comment);
}

static int process(struct archive *ar, const struct options *opt)
{
    char path[1024];
    unsigned i, failures = 0;

    for (i = 0; i < ar->count; i++) {
        const struct member *m = &ar->members[i];

        if (build_path(ar, m, path, sizeof path) != 0)
            return -1;
        if (opt->pattern && fnmatch(opt->pattern, path, 0) != 0)
            continue;
        if (opt->list)
            list_member(m, path, opt->verbose);
        if (m->kind != KIND_FILE || !(opt->test || opt->print))
            continue;
        if (extract(ar, m, opt->print ? stdout : NULL) != 0)
            failures++;
        else if (opt->verbose && !opt->print)
            printf("%s: OK\n", path);
    }
    return failures ? -1 : 0;
}

static int usage(void)
{
    fputs("usage: sarc [-ltpv] [-m pattern] archive\n"
          "  -l  list members (the default)\n"
          "  -t  test members\n"
          "  -p  unpack members to standard output\n"
          "  -v  say more\n"
          "  -m  only members whose path matches\n",
          stderr);
    return 2;
}

int main(int argc, char **argv)
{
    struct options opt = {0};
    struct archive ar = {0};
    int c, rc;

    while ((c = getopt(argc, argv, "ltpvm:")) != -1) {
        switch (c) {
        case 'l': opt.list = 1; break;
        case 't': opt.test = 1; break;
        case 'p': opt.print = 1; break;
        case 'v': opt.verbose = 1; break;
        case 'm': opt.pattern = optarg; break;
        default: return usage();
        }
    }
    if (optind != argc - 1)
        return usage();
    if (!opt.test && !opt.print)
        opt.list = 1;
    rc = open_archive(&ar, argv[optind]);
    if (rc == 0)
        rc = process(&ar, &opt);
    close_archive(&ar);
    return rc == 0 ? 0 : 1;
}
