/*
 * cartfs - list, check and print the files in a CartFS cartridge image
 *
 * An image is a 48-byte header, a block map, a node table and the data
 * blocks. The map holds the number of the next block in each chain. Node 0
 * is the root directory. All numbers are little-endian.
 */
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif

#include <ctype.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HEADER_SIZE 48
#define NODE_SIZE 16
#define MAX_IMAGE (16L << 20)
#define MAX_FILE (1u << 20)
#define MAX_PATH 256
#define MAX_LEVELS 12
#define NO_BLOCK 0xFFFF

enum { N_FREE, N_FILE, N_DIR, N_ALIAS };
enum { M_STORED, M_RLE, M_WINDOW, M_SPARSE };
enum { A_OWNER = 1, A_STAMP, A_NOTE };

struct options {
    int long_list, check, summary;
    const char *print;
};

struct node {
    unsigned type, method;
    unsigned first;  /* first block, or the target node of an alias */
    unsigned attrs;  /* block that holds the attributes */
    uint32_t stored; /* bytes in the chain */
    uint32_t size;   /* bytes once unpacked */
    int listed;
};

struct volume {
    struct options opt;
    uint8_t *image;
    size_t image_size;
    char label[33];
    unsigned block_size, nblocks, nnodes, reserved;
    uint16_t *map;
    struct node *nodes;
    const uint8_t *blocks;
    unsigned files, dirs, problems;
};

struct attrs {
    unsigned owner;
    uint32_t stamp;
    char *note;
};

static const char *const method_names[] = { "stored", "rle", "window", "sparse" };

static unsigned le16(const uint8_t *p)
{
    return p[0] | (unsigned)p[1] << 8;
}

static uint32_t le32(const uint8_t *p)
{
    return le16(p) | (uint32_t)le16(p + 2) << 16;
}

static int problem(struct volume *v, const char *where, const char *what)
{
    fprintf(stderr, "cartfs: %s: %s\n", where, what);
    v->problems++;
    return -1;
}

static int load_image(struct volume *v, const char *path)
{
    FILE *fp = fopen(path, "rb");
    if (!fp)
        return problem(v, path, strerror(errno));

    long size = fseek(fp, 0, SEEK_END) == 0 ? ftell(fp) : -1;
    int rc = 0;
    if (size < HEADER_SIZE || size > MAX_IMAGE)
        rc = problem(v, path, "not the size of a cartridge");
    else if (!(v->image = calloc((size_t)size, 1)))
        rc = problem(v, path, "out of memory");
    else if (fseek(fp, 0, SEEK_SET) != 0 || fread(v->image, 1, (size_t)size, fp) != (size_t)size)
        rc = problem(v, path, "read error");
    else
        v->image_size = (size_t)size;
    fclose(fp);
    return rc;
}

static int mount_volume(struct volume *v)
{
    const uint8_t *h = v->image;

    if (memcmp(h, "CART", 4) != 0 || h[4] != 2)
        return problem(v, "header", "not a version 2 cartridge");
    if (h[5] < 4 || h[5] > 12)
        return problem(v, "header", "bad block size");
    v->block_size = 1u << h[5];
    v->nblocks = le16(h + 6);
    v->nnodes = le16(h + 8);
    v->reserved = le16(h + 10);
    for (int i = 0; i < 32 && h[16 + i]; i++)
        v->label[i] = isprint(h[16 + i]) ? (char)h[16 + i] : '?';
    if (v->nblocks == 0 || v->nblocks == NO_BLOCK || v->nnodes == 0 || v->reserved > v->nblocks)
        return problem(v, "header", "bad geometry");

    size_t node_start = HEADER_SIZE + (size_t)v->nblocks * 2;
    size_t data_start = node_start + (size_t)v->nnodes * NODE_SIZE;
    if (data_start + (size_t)v->nblocks * v->block_size > v->image_size)
        return problem(v, "header", "image is truncated");
    v->blocks = h + data_start;

    v->map = calloc(v->nblocks, sizeof *v->map);
    v->nodes = calloc(v->nnodes, sizeof *v->nodes);
    if (!v->map || !v->nodes)
        return problem(v, "header", "out of memory");
    for (unsigned i = 0; i < v->nblocks; i++)
        v->map[i] = (uint16_t)le16(h + HEADER_SIZE + i * 2);
    for (unsigned i = 0; i < v->nnodes; i++) {
        const uint8_t *p = h + node_start + i * NODE_SIZE;
        struct node *n = &v->nodes[i];
        n->type = p[0] & 3;
        n->method = p[1] & 7;
        n->first = le16(p + 2);
        n->attrs = le16(p + 4);
        n->stored = le32(p + 8);
        n->size = le32(p + 12);
    }
    if (v->nodes[0].type != N_DIR)
        return problem(v, "/", "root is not a directory");
    return 0;
}

static uint8_t *read_chain(const struct volume *v, const struct node *n)
{
    if (n->stored > MAX_FILE || n->stored > (size_t)v->nblocks * v->block_size)
        return NULL;
    uint8_t *data = malloc(n->stored ? n->stored : 1);
    if (!data)
        return NULL;

    unsigned block = n->first;
    for (uint32_t got = 0; got < n->stored;) {
        if (block >= v->nblocks) {
            free(data);
            return NULL;
        }
        uint32_t chunk = n->stored - got < v->block_size ? n->stored - got : v->block_size;
        memcpy(data + got, v->blocks + (size_t)block * v->block_size, chunk);
        got += chunk;
        block = v->map[block];
    }
    return data;
}

static int unpack_rle(const uint8_t *src, size_t len, uint8_t *dst, size_t size)
{
    size_t in = 0, out = 0;

    while (len - in >= 2) {
        size_t run = (size_t)src[in] + 1;
        if (run > size - out)
            return -1;
        memset(dst + out, src[in + 1], run);
        out += run;
        in += 2;
    }
    return out == size ? 0 : -1;
}

/* Each control byte describes eight items: a literal, or a match if set. */
static int unpack_window(const uint8_t *src, size_t len, uint8_t *dst, size_t size)
{
    size_t in = 0, out = 0;
    unsigned control = 1;

    while (out < size) {
        if (control == 1) {
            if (in == len)
                return -1;
            control = src[in++] | 0x100u;
        }
        if (control & 1) {
            if (len - in < 2)
                return -1;
            size_t distance = (le16(src + in) >> 4) + 1;
            size_t run = (src[in] & 15u) + 3;
            in += 2;
            if (run > size - out)
                return -1;
            for (const uint8_t *from = dst + out - distance; run > 0; run--)
                dst[out++] = *from++;
        } else {
            if (in == len)
                return -1;
            dst[out++] = src[in++];
        }
        control >>= 1;
    }
    return 0;
}

/* A sparse file is a list of extents: a gap, a length and that many bytes. */
static int unpack_sparse(const uint8_t *src, size_t len, uint8_t *dst, size_t size)
{
    size_t in = 0;
    uint16_t sector = 0;

    while (len - in >= 3) {
        unsigned gap = le16(src + in);
        size_t run = src[in + 2];
        in += 3;
        uint16_t start = (uint16_t)(sector + gap);
        if (run > len - in || (size_t)start * 16 + run > size)
            return -1;
        memcpy(dst + (size_t)sector * 16 + (size_t)gap * 16, src + in, run);
        sector = (uint16_t)(start + (run + 15) / 16);
        in += run;
    }
    return in == len ? 0 : -1;
}

static uint8_t *read_file(const struct volume *v, const struct node *n)
{
    if (n->size > MAX_FILE)
        return NULL;
    uint8_t *raw = read_chain(v, n);
    if (!raw)
        return NULL;
    if (n->method == M_STORED && n->size == n->stored)
        return raw;

    uint8_t *data = calloc(n->size ? n->size : 1, 1);
    int rc = -1;
    if (data && n->method == M_RLE)
        rc = unpack_rle(raw, n->stored, data, n->size);
    else if (data && n->method == M_WINDOW)
        rc = unpack_window(raw, n->stored, data, n->size);
    else if (data && n->method == M_SPARSE)
        rc = unpack_sparse(raw, n->stored, data, n->size);
    free(raw);
    if (rc != 0) {
        free(data);
        return NULL;
    }
    return data;
}

/* Attributes are tag, length, value, and end at a zero tag. */
static int read_attrs(const struct volume *v, const struct node *n, struct attrs *a)
{
    a->owner = 0;
    a->note = NULL;
    if (n->attrs == NO_BLOCK) {
        a->stamp = 0;
        return 0;
    }
    if (n->attrs >= v->nblocks)
        return -1;

    const uint8_t *p = v->blocks + (size_t)n->attrs * v->block_size;
    size_t left = v->block_size;
    while (left >= 2 && p[0] != 0) {
        unsigned tag = p[0];
        size_t len = p[1];
        if (len > left - 2) {
            free(a->note);
            return -1;
        }
        p += 2;
        if (tag == A_OWNER && len == 2) {
            a->owner = le16(p);
        } else if (tag == A_STAMP && len == 4) {
            a->stamp = le32(p);
        } else if (tag == A_NOTE) {
            free(a->note);
            a->note = strndup((const char *)p, len);
        }
        p += len;
        left -= len + 2;
    }
    return 0;
}

static struct node *resolve(struct volume *v, unsigned index)
{
    if (index >= v->nnodes || v->nodes[index].type == N_FREE)
        return NULL;
    struct node *n = &v->nodes[index];
    if (n->type != N_ALIAS)
        return n;
    if (n->first == index)
        return NULL;

    struct node *target = resolve(v, n->first);
    if (target)
        n->first = (unsigned)(target - v->nodes);
    return target;
}

static void list_long(struct volume *v, const struct node *n, const char *path)
{
    struct attrs a;
    char when[32] = "-";

    if (read_attrs(v, n, &a) != 0) {
        problem(v, path, "damaged attributes");
        free(a.note);
        return;
    }
    if (a.stamp != 0) {
        snprintf(when, sizeof when, "%04u-%02u-%02u %02u:%02u", 1990 + (a.stamp >> 25),
                 a.stamp >> 21 & 15, a.stamp >> 16 & 31, a.stamp >> 11 & 31, a.stamp >> 5 & 63);
    }

    const char *method = n->type == N_DIR ? "dir" : method_names[n->method];
    unsigned ratio = n->size ? (unsigned)((uint64_t)n->stored * 100 / n->size) : 100;
    printf("%-6s %5u %8lu %3u%% %-16s %s", method, a.owner, (unsigned long)n->size, ratio, when, path);
    if (a.note)
        printf("  (%s)", a.note);
    putchar('\n');
    free(a.note);
}

static void visit_file(struct volume *v, const struct node *n, const char *path)
{
    int wanted = v->opt.print && strcmp(v->opt.print, path) == 0;

    v->files++;
    if (!wanted && !v->opt.check)
        return;
    uint8_t *data = read_file(v, n);
    if (!data) {
        problem(v, path, "cannot be unpacked");
        return;
    }
    if (wanted)
        fwrite(data, 1, n->size, stdout);
    free(data);
}

/* A directory is a list of entries: node number, name length, name. */
static void walk(struct volume *v, struct node *dir, const char *prefix, unsigned level)
{
    const char *shown = *prefix ? prefix : "/";

    if (dir->listed)
        return;
    dir->listed = 1;
    v->dirs++;
    if (level > MAX_LEVELS) {
        problem(v, shown, "directories nested too deeply");
        return;
    }
    uint8_t *entries = read_chain(v, dir);
    if (!entries) {
        problem(v, shown, "broken block chain");
        return;
    }

    for (size_t pos = 0; dir->stored - pos >= 3;) {
        char path[MAX_PATH];
        unsigned index = le16(entries + pos);
        size_t len = entries[pos + 2], at = strlen(prefix);
        pos += 3;
        if (len == 0 || len > dir->stored - pos || len + 2 > sizeof path) {
            problem(v, shown, "bad directory entry");
            break;
        }
        memcpy(path, prefix, at);
        path[at++] = '/';
        for (size_t i = 0; i < len; i++) {
            uint8_t c = entries[pos++];
            path[at++] = isprint(c) && c != '/' ? (char)c : '?';
        }
        path[at] = '\0';

        struct node *n = resolve(v, index);
        if (!n) {
            problem(v, path, "entry leads nowhere");
            continue;
        }
        if (v->opt.long_list)
            list_long(v, n, path);
        else if (!v->opt.print)
            puts(path);
        if (n->type == N_DIR)
            walk(v, n, path, level + 1);
        else
            visit_file(v, n, path);
    }
    free(entries);
}

/* Count the blocks in use, and report those claimed by two chains. */
static unsigned count_used(struct volume *v)
{
    uint8_t *seen = calloc(v->nblocks, 1);
    unsigned used = 0;

    if (!seen)
        return 0;
    for (unsigned i = 0; i < v->nnodes; i++) {
        const struct node *n = &v->nodes[i];
        if (n->type != N_FILE && n->type != N_DIR)
            continue;
        if (n->attrs < v->nblocks && !seen[n->attrs]) {
            seen[n->attrs] = 1;
            used++;
        }
        for (unsigned b = n->first; n->stored > 0 && b < v->nblocks; b = v->map[b]) {
            if (seen[b]) {
                problem(v, "block map", "cross-linked chain");
                break;
            }
            seen[b] = 1;
            used++;
        }
    }
    free(seen);
    return used;
}

static void print_summary(struct volume *v)
{
    unsigned used = count_used(v);
    unsigned usable = v->nblocks - v->reserved;

    printf("volume \"%s\": %u files in %u directories\n", v->label, v->files, v->dirs);
    printf("%u blocks of %u bytes, %u reserved\n", v->nblocks, v->block_size, v->reserved);
    printf("%u used (%u%%)\n", used, used * 100 / usable);
}

static int process(const struct options *opt, const char *path)
{
    struct volume v = { .opt = *opt };

    if (load_image(&v, path) == 0 && mount_volume(&v) == 0) {
        walk(&v, &v.nodes[0], "", 0);
        if (opt->summary)
            print_summary(&v);
    }
    free(v.nodes);
    free(v.map);
    free(v.image);
    return v.problems ? 1 : 0;
}

static void usage(FILE *to)
{
    fputs("usage: cartfs [-lcs] [-p path] image...\n"
          "  -l       long listing\n"
          "  -c       check that every file can be unpacked\n"
          "  -s       print a summary of the volume\n"
          "  -p path  print one file to standard output\n",
          to);
}

int main(int argc, char **argv)
{
    struct options opt = { 0, 0, 0, NULL };
    int c, status = 0;

    while ((c = getopt(argc, argv, "lcsp:h")) != -1) {
        switch (c) {
        case 'l': opt.long_list = 1; break;
        case 'c': opt.check = 1; break;
        case 's': opt.summary = 1; break;
        case 'p': opt.print = optarg; break;
        case 'h': usage(stdout); return 0;
        default: usage(stderr); return 2;
        }
    }
    if (optind >= argc) {
        usage(stderr);
        return 2;
    }
    for (int i = optind; i < argc; i++)
        status |= process(&opt, argv[i]);
    return status;
}
