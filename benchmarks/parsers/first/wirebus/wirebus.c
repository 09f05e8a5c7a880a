#include "wirebus.h"

#include <stdlib.h>
#include <string.h>

#define FRAME_MARK 0xb5
#define HEADER_SIZE 5
#define MAX_CHANNELS 16
#define MAX_ALIASES 8
#define MAX_LEVELS 8
#define MAX_MESSAGE (1u << 18)
#define MAX_OUTPUT (1u << 20)

enum {
    T_HELLO = 1, T_WELCOME, T_PING, T_PONG, T_OPEN, T_CLOSE, T_DATA, T_BEGIN,
    T_PIECE, T_ALIAS, T_POST, T_QUOTA, T_GRANT, T_WILL, T_BYE
};
enum { F_PADDED = 1, F_SAME_CHANNEL = 2, F_LAST = 4 };
enum { OPT_NAME = 1, OPT_KEEPALIVE, OPT_WINDOW };

typedef struct channel {
    struct channel *next;
    unsigned id;
    char *topic;
    uint8_t *partial;
    uint32_t partial_size;
    uint32_t rate;
} channel;

typedef struct {
    unsigned type, flags;
    const uint8_t *p;
    size_t left;
    int short_read;
} frame;

typedef struct {
    unsigned keepalive;
    uint32_t window;
} peer_options;

struct wb_session {
    wb_message_fn on_message;
    void *user;
    int status;
    int greeted;
    char peer[32];
    peer_options options;

    uint8_t header[HEADER_SIZE];
    size_t header_len;
    uint8_t *payload;
    size_t payload_len, payload_size;
    uint8_t *out;
    size_t out_len;

    channel *channels;
    channel *recent;
    unsigned channel_count;
    char *aliases[MAX_ALIASES];
    char *will_topic;
};

static const uint8_t *take(frame *f, size_t n)
{
    const uint8_t *p = f->p;

    if (n > f->left) {
        f->short_read = 1;
        return NULL;
    }
    f->p += n;
    f->left -= n;
    return p;
}

static uint32_t take_uint(frame *f, size_t n)
{
    const uint8_t *p = take(f, n);
    uint32_t v = 0;

    while (p && n--)
        v = v << 8 | *p++;
    return v;
}

static void put_uint(uint8_t *p, uint32_t v, size_t n)
{
    for (; n > 0; v >>= 8)
        p[--n] = (uint8_t)v;
}

static int send_frame(wb_session *s, unsigned type, const uint8_t *body, size_t size)
{
    uint8_t *out;

    if (s->out_len + HEADER_SIZE + size > MAX_OUTPUT)
        return WB_ELIMIT;
    out = realloc(s->out, s->out_len + HEADER_SIZE + size);
    if (!out)
        return WB_ENOMEM;
    s->out = out;
    out += s->out_len;
    out[0] = FRAME_MARK;
    out[1] = (uint8_t)type;
    out[2] = 0;
    put_uint(out + 3, (uint32_t)size, 2);
    memcpy(out + HEADER_SIZE, body, size);
    s->out_len += HEADER_SIZE + size;
    return WB_OK;
}

static void deliver(wb_session *s, const char *topic, const uint8_t *body, size_t size)
{
    if (s->on_message)
        s->on_message(s->user, topic, body, size);
}

/* Writes the topic without its empty, "." and ".." levels. */
static int normalise_topic(char *dst, const uint8_t *src, size_t len)
{
    size_t starts[MAX_LEVELS];
    size_t levels = 0, in = 0, out = 0;

    while (in < len) {
        const uint8_t *slash = memchr(src + in, '/', len - in);
        size_t n = slash ? (size_t)(slash - src) - in : len - in;

        if (n == 2 && src[in] == '.' && src[in + 1] == '.') {
            if (levels == 0)
                return WB_EPROTO;
            out = starts[--levels];
        } else if (n > 1 || (n == 1 && src[in] != '.')) {
            if (levels > MAX_LEVELS)
                return WB_ELIMIT;
            starts[levels++] = out;
            if (out > 0)
                dst[out++] = '/';
            memcpy(dst + out, src + in, n);
            out += n;
        }
        in += n + 1;
    }
    dst[out] = '\0';
    return levels > 0 ? WB_OK : WB_EPROTO;
}

static int take_topic(frame *f, char **out)
{
    size_t len = take_uint(f, 1);
    const uint8_t *p = take(f, len);
    char *topic;
    int rc;

    if (f->short_read || memchr(p, '\0', len))
        return WB_EPROTO;
    topic = malloc(len + 1);
    if (!topic)
        return WB_ENOMEM;
    rc = normalise_topic(topic, p, len);
    if (rc == WB_OK)
        *out = topic;
    else
        free(topic);
    return rc;
}

static channel *find_channel(wb_session *s, unsigned id)
{
    channel *c = s->channels;

    while (c && c->id != id)
        c = c->next;
    return c;
}

static channel *take_channel(wb_session *s, frame *f)
{
    if (!(f->flags & F_SAME_CHANNEL))
        s->recent = find_channel(s, take_uint(f, 2));
    if (f->short_read || !s->recent || s->recent->id == 0)
        return NULL;
    return s->recent;
}

static void free_channel(channel *c)
{
    free(c->topic);
    free(c->partial);
    free(c);
}

static int on_hello(wb_session *s, frame *f)
{
    const uint8_t *magic = take(f, 4);
    uint32_t version = take_uint(f, 1);
    peer_options options;
    uint8_t reply[7];

    if (s->greeted || f->short_read || memcmp(magic, "WBUS", 4) != 0)
        return WB_EPROTO;
    if (version < 1 || version > 2)
        return WB_EPROTO;
    options.keepalive = 60;
    if (version == 1)
        options.window = 65536;
    while (f->left > 0) {
        uint32_t tag = take_uint(f, 1);
        size_t len = take_uint(f, 1);

        if (f->short_read || len > f->left)
            return WB_EPROTO;
        if (tag == OPT_NAME && len < sizeof s->peer) {
            memcpy(s->peer, f->p, len);
            s->peer[len] = '\0';
            take(f, len);
        } else if (tag == OPT_KEEPALIVE && len == 2) {
            options.keepalive = take_uint(f, 2);
        } else if (tag == OPT_WINDOW && len == 4) {
            options.window = take_uint(f, 4);
        } else {
            take(f, len);
        }
    }
    if (options.window < 512)
        return WB_EPROTO;
    s->options = options;
    s->greeted = 1;
    reply[0] = (uint8_t)version;
    put_uint(reply + 1, options.keepalive, 2);
    put_uint(reply + 3, options.window, 4);
    return send_frame(s, T_WELCOME, reply, sizeof reply);
}

static int on_ping(wb_session *s, frame *f)
{
    uint8_t reply[4 + 255];
    uint32_t serial = take_uint(f, 4);
    size_t len = take_uint(f, 1);

    if (f->short_read)
        return WB_EPROTO;
    put_uint(reply, serial, 4);
    memcpy(reply + 4, f->p, len);
    return send_frame(s, T_PONG, reply, 4 + len);
}

static int on_open(wb_session *s, frame *f)
{
    unsigned id = take_uint(f, 2);
    channel *c;
    int rc;

    if (id == 0 || find_channel(s, id))
        return WB_EPROTO;
    if (s->channel_count == MAX_CHANNELS)
        return WB_ELIMIT;
    c = calloc(1, sizeof *c);
    if (!c)
        return WB_ENOMEM;
    rc = take_topic(f, &c->topic);
    if (rc != WB_OK) {
        free(c);
        return rc;
    }
    c->id = id;
    c->next = s->channels;
    s->channels = c;
    s->channel_count++;
    return WB_OK;
}

static int on_close(wb_session *s, frame *f)
{
    unsigned id = take_uint(f, 2);
    channel **link;

    for (link = &s->channels; *link; link = &(*link)->next) {
        channel *c = *link;

        if (c->id == id) {
            *link = c->next;
            s->channel_count--;
            free_channel(c);
            return WB_OK;
        }
    }
    return WB_EPROTO;
}

static int on_data(wb_session *s, frame *f)
{
    channel *c = take_channel(s, f);
    size_t padding = f->flags & F_PADDED ? take_uint(f, 1) : 0;

    if (!c || f->short_read || padding > f->left)
        return WB_EPROTO;
    if (f->left > s->options.window)
        return WB_ELIMIT;
    deliver(s, c->topic, f->p, f->left - padding);
    return WB_OK;
}

/* Announces a message that will arrive in pieces, in any order. */
static int on_begin(wb_session *s, frame *f)
{
    channel *c = take_channel(s, f);
    uint32_t size = take_uint(f, 4);

    if (!c || f->short_read || c->partial || size == 0)
        return WB_EPROTO;
    if (size > MAX_MESSAGE)
        return WB_ELIMIT;
    c->partial = calloc(1, size);
    if (!c->partial)
        return WB_ENOMEM;
    c->partial_size = size;
    return WB_OK;
}

static int on_piece(wb_session *s, frame *f)
{
    channel *c = take_channel(s, f);
    uint32_t offset = take_uint(f, 4);
    uint32_t len = (uint32_t)f->left;

    if (!c || f->short_read || !c->partial)
        return WB_EPROTO;
    if (offset + len > c->partial_size)
        return WB_EPROTO;
    memcpy(c->partial + offset, f->p, len);
    if (f->flags & F_LAST) {
        deliver(s, c->topic, c->partial, c->partial_size);
        free(c->partial);
        c->partial = NULL;
    }
    return WB_OK;
}

static int on_alias(wb_session *s, frame *f)
{
    uint32_t slot = take_uint(f, 1);
    char *topic;
    int rc;

    if (slot >= MAX_ALIASES)
        return WB_EPROTO;
    rc = take_topic(f, &topic);
    if (rc != WB_OK)
        return rc;
    free(s->aliases[slot]);
    s->aliases[slot] = topic;
    return WB_OK;
}

/* A message outside any channel, addressed by alias. */
static int on_post(wb_session *s, frame *f)
{
    uint32_t slot = take_uint(f, 1);
    const char *topic;

    if (f->short_read || slot >= MAX_ALIASES)
        return WB_EPROTO;
    topic = s->aliases[slot];
    if (topic[0] == '$') /* reserved for the server */
        return WB_EPROTO;
    deliver(s, topic, f->p, f->left);
    return WB_OK;
}

/* The peer asks to send `bytes` every `period` milliseconds. */
static int on_quota(wb_session *s, frame *f)
{
    channel *c = take_channel(s, f);
    uint32_t bytes = take_uint(f, 4);
    uint32_t period = take_uint(f, 4);
    uint8_t reply[6];

    if (!c || f->short_read || period == 0)
        return WB_EPROTO;
    if (bytes > s->options.window)
        bytes = s->options.window;
    c->rate = bytes / (period / 1000);
    put_uint(reply, c->id, 2);
    put_uint(reply + 2, c->rate, 4);
    return send_frame(s, T_GRANT, reply, sizeof reply);
}

/* Names the topic that is told when the peer leaves. */
static int on_will(wb_session *s, frame *f)
{
    char *topic;
    int rc = take_topic(f, &topic);

    if (rc != WB_OK)
        return rc;
    free(s->will_topic);
    s->will_topic = topic;
    return WB_OK;
}

static int on_bye(wb_session *s, frame *f)
{
    uint32_t reason = take_uint(f, 1);

    if (f->short_read)
        return WB_EPROTO;
    if (reason != 0 && s->will_topic) {
        deliver(s, s->will_topic, f->p, f->left);
        free(s->will_topic);
    }
    return WB_ECLOSED;
}

static int dispatch(wb_session *s)
{
    frame f = {s->header[1], s->header[2], s->payload, s->payload_size, 0};

    if (!s->greeted && f.type != T_HELLO)
        return WB_EPROTO;
    switch (f.type) {
    case T_HELLO: return on_hello(s, &f);
    case T_PING: return on_ping(s, &f);
    case T_PONG: return WB_OK;
    case T_OPEN: return on_open(s, &f);
    case T_CLOSE: return on_close(s, &f);
    case T_DATA: return on_data(s, &f);
    case T_BEGIN: return on_begin(s, &f);
    case T_PIECE: return on_piece(s, &f);
    case T_ALIAS: return on_alias(s, &f);
    case T_POST: return on_post(s, &f);
    case T_QUOTA: return on_quota(s, &f);
    case T_WILL: return on_will(s, &f);
    case T_BYE: return on_bye(s, &f);
    default: return WB_EPROTO;
    }
}

static int start_payload(wb_session *s)
{
    s->payload_size = (size_t)s->header[3] << 8 | s->header[4];
    s->payload_len = 0;
    if (s->header[0] != FRAME_MARK || s->payload_size == 0)
        return WB_EPROTO;
    s->payload = malloc(s->payload_size);
    return s->payload ? WB_OK : WB_ENOMEM;
}

wb_session *wb_new(wb_message_fn on_message, void *user)
{
    wb_session *s = calloc(1, sizeof *s);

    if (s) {
        s->on_message = on_message;
        s->user = user;
    }
    return s;
}

int wb_feed(wb_session *s, const uint8_t *bytes, size_t n)
{
    while (n > 0 && s->status == WB_OK) {
        size_t step;

        if (s->header_len < HEADER_SIZE) {
            s->header[s->header_len++] = *bytes++;
            n--;
            if (s->header_len == HEADER_SIZE)
                s->status = start_payload(s);
            continue;
        }
        step = s->payload_size - s->payload_len;
        if (step > n)
            step = n;
        memcpy(s->payload + s->payload_len, bytes, step);
        s->payload_len += step;
        bytes += step;
        n -= step;
        if (s->payload_len == s->payload_size) {
            s->status = dispatch(s);
            free(s->payload);
            s->payload = NULL;
            s->header_len = 0;
        }
    }
    return s->status;
}

size_t wb_take_output(wb_session *s, uint8_t *buf, size_t cap)
{
    size_t n = s->out_len < cap ? s->out_len : cap;

    if (n > 0) {
        memcpy(buf, s->out, n);
        s->out_len -= n;
        memmove(s->out, s->out + n, s->out_len);
    }
    return n;
}

const char *wb_peer_name(const wb_session *s)
{
    return s->peer;
}

void wb_free(wb_session *s)
{
    size_t i;

    if (!s)
        return;
    while (s->channels) {
        channel *next = s->channels->next;

        free_channel(s->channels);
        s->channels = next;
    }
    for (i = 0; i < MAX_ALIASES; i++)
        free(s->aliases[i]);
    free(s->will_topic);
    free(s->payload);
    free(s->out);
    free(s);
}
