/*
 * ferry - receiving side of the Ferry multiplexed messaging protocol
 *
 * A frame is a type byte, a lane byte, a 16-bit big-endian length and a
 * payload. The peer says HELLO, opens lanes on topics, and sends messages
 * on them: whole, packed against earlier traffic, or in pieces.
 */
#include "ferry.h"

#include <stdlib.h>
#include <string.h>

#define HEADER_SIZE 4
#define MAX_FRAME 8192
#define MAX_MESSAGE 65536
#define MAX_LANES 16
#define MAX_PEER 48
#define MAX_ROUTE 8
#define MAX_KEYS 64
#define HISTORY 1024

enum frame_type {
    F_HELLO = 1, F_TUNE, F_OPEN, F_CLOSE, F_MESSAGE, F_PACKED, F_BEGIN, F_PIECE,
    F_ABORT, F_KEY, F_PROPERTY, F_ROUTED, F_PING, F_PONG, F_ACK, F_GOODBYE
};

enum { TUNE_ACK_EVERY = 1, TUNE_KEY_SLOTS, TUNE_MAX_MESSAGE };
enum { HELLO_ACKS = 1, HELLO_PACKING = 2 };

#define LANE_PREVIOUS 0xFF

struct lane {
    struct lane *next;
    unsigned id;
    char *topic;
    uint32_t delivered;
    uint8_t *partial;
    uint32_t partial_size, partial_got;
};

struct ferry {
    ferry_callbacks cb;
    void *user;
    ferry_status status;

    uint8_t header[HEADER_SIZE];
    size_t header_got;
    uint8_t *payload;
    size_t payload_size, payload_got;

    int greeted;
    unsigned features;
    char peer[MAX_PEER];
    uint32_t ack_every;
    uint32_t max_message;

    struct lane *lanes;
    struct lane *previous;
    unsigned nlanes;

    char **keys;
    unsigned key_slots, key_next;

    uint8_t *history;
    size_t history_pos, history_len;
};

struct cursor {
    const uint8_t *p;
    size_t left;
    int bad;
};

static const uint8_t *take(struct cursor *c, size_t n)
{
    if (c->bad || n > c->left) {
        c->bad = 1;
        return NULL;
    }
    c->p += n;
    c->left -= n;
    return c->p - n;
}

static uint32_t take_uint(struct cursor *c, size_t width)
{
    const uint8_t *p = take(c, width);
    uint32_t v = 0;

    for (size_t i = 0; p && i < width; i++)
        v = v << 8 | p[i];
    return v;
}

static char *take_string(struct cursor *c)
{
    size_t n = take_uint(c, 1);
    const uint8_t *p = take(c, n);
    char *s = p ? malloc(n + 1) : NULL;

    if (s) {
        memcpy(s, p, n);
        s[n] = '\0';
    }
    return s;
}

static void send_frame(ferry *s, unsigned type, unsigned lane, const uint8_t *body, size_t len)
{
    uint8_t header[HEADER_SIZE] = { (uint8_t)type, (uint8_t)lane, (uint8_t)(len >> 8), (uint8_t)len };

    if (!s->cb.on_send)
        return;
    s->cb.on_send(s->user, header, sizeof header);
    if (len > 0)
        s->cb.on_send(s->user, body, len);
}

static struct lane *find_lane(ferry *s, unsigned id)
{
    if (id == LANE_PREVIOUS)
        return s->previous;
    for (struct lane *l = s->lanes; l; l = l->next)
        if (l->id == id)
            return s->previous = l;
    return NULL;
}

static void free_lane(struct lane *l)
{
    free(l->topic);
    free(l->partial);
    free(l);
}

static void remember(ferry *s, const uint8_t *body, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        s->history[s->history_pos] = body[i];
        s->history_pos = (s->history_pos + 1) % HISTORY;
    }
    s->history_len = len > HISTORY - s->history_len ? HISTORY : s->history_len + len;
}

static void deliver(ferry *s, struct lane *l, const uint8_t *body, size_t len)
{
    if (s->history)
        remember(s, body, len);
    if (s->cb.on_message)
        s->cb.on_message(s->user, l->topic, body, len);

    l->delivered++;
    if ((s->features & HELLO_ACKS) && l->delivered % s->ack_every == 0) {
        uint32_t n = l->delivered;
        uint8_t count[4] = { (uint8_t)(n >> 24), (uint8_t)(n >> 16), (uint8_t)(n >> 8), (uint8_t)n };
        send_frame(s, F_ACK, l->id, count, sizeof count);
    }
}

static ferry_status on_hello(ferry *s, struct cursor *c)
{
    const uint8_t *magic = take(c, 4);
    unsigned features = take_uint(c, 1);
    size_t n = take_uint(c, 1);
    const uint8_t *name = take(c, n);

    if (s->greeted || c->bad || memcmp(magic, "FRY1", 4) != 0)
        return FERRY_ERR_PROTOCOL;
    if (n >= sizeof s->peer)
        n = sizeof s->peer - 1;
    memcpy(s->peer, name, n);
    s->peer[n] = '\0';

    s->features = features & (HELLO_ACKS | HELLO_PACKING);
    if ((s->features & HELLO_PACKING) && !(s->history = calloc(HISTORY, 1)))
        return FERRY_ERR_MEMORY;
    s->greeted = 1;

    uint8_t reply[6] = { 'F', 'R', 'Y', '1', (uint8_t)s->features, 0 };
    send_frame(s, F_HELLO, 0, reply, sizeof reply);
    return FERRY_OK;
}

static ferry_status resize_keys(ferry *s, uint32_t slots)
{
    if (slots == 0 || slots > MAX_KEYS)
        return FERRY_ERR_LIMIT;

    char **keys = calloc(slots, sizeof *keys);
    if (!keys)
        return FERRY_ERR_MEMORY;
    for (unsigned i = 0; i < s->key_slots; i++) {
        if (i < slots)
            keys[i] = s->keys[i];
        else
            free(s->keys[i]);
    }
    free(s->keys);
    s->keys = keys;
    s->key_slots = slots;
    if (s->key_next > slots)
        s->key_next = 0;
    return FERRY_OK;
}

static ferry_status on_tune(ferry *s, struct cursor *c)
{
    ferry_status st = FERRY_OK;

    while (c->left > 0 && st == FERRY_OK) {
        unsigned setting = take_uint(c, 1);
        uint32_t value = take_uint(c, 4);
        if (c->bad)
            return FERRY_ERR_PROTOCOL;

        switch (setting) {
        case TUNE_ACK_EVERY:
            s->ack_every = value > 1024 ? 1024 : value;
            break;
        case TUNE_KEY_SLOTS:
            st = resize_keys(s, value);
            break;
        case TUNE_MAX_MESSAGE:
            s->max_message = value > MAX_MESSAGE ? MAX_MESSAGE : value;
            break;
        default:
            break;
        }
    }
    return st;
}

static ferry_status on_open(ferry *s, unsigned id, struct cursor *c)
{
    if (id == 0 || id == LANE_PREVIOUS || find_lane(s, id))
        return FERRY_ERR_PROTOCOL;
    if (s->nlanes == MAX_LANES)
        return FERRY_ERR_LIMIT;

    char *topic = take_string(c);
    if (!topic)
        return c->bad ? FERRY_ERR_PROTOCOL : FERRY_ERR_MEMORY;
    struct lane *l = calloc(1, sizeof *l);
    if (!l) {
        free(topic);
        return FERRY_ERR_MEMORY;
    }
    l->id = id;
    l->topic = topic;
    l->next = s->lanes;
    s->lanes = l;
    s->nlanes++;
    return FERRY_OK;
}

static ferry_status on_close(ferry *s, struct lane *l)
{
    struct lane **link = &s->lanes;

    while (*link != l)
        link = &(*link)->next;
    *link = l->next;
    s->nlanes--;
    send_frame(s, F_CLOSE, l->id, NULL, 0);
    free_lane(l);
    return FERRY_OK;
}

/*
 * A packed message is its size followed by commands: a byte below 0x80
 * introduces a run of literals, any other a copy from the history.
 */
static ferry_status on_packed(ferry *s, struct lane *l, struct cursor *c)
{
    size_t size = take_uint(c, 2), got = 0;

    if (c->bad || !s->history)
        return FERRY_ERR_PROTOCOL;
    if (size > s->max_message)
        return FERRY_ERR_LIMIT;
    uint8_t *body = malloc(size + 1);
    if (!body)
        return FERRY_ERR_MEMORY;

    while (c->left > 0 && !c->bad) {
        unsigned command = take_uint(c, 1);
        size_t run = (command & 0x7F) + 1;
        if (run > size - got) {
            c->bad = 1;
        } else if (command < 0x80) {
            const uint8_t *src = take(c, run);
            if (src)
                memcpy(body + got, src, run);
        } else {
            size_t back = take_uint(c, 2);
            if (back > s->history_len || run > back)
                c->bad = 1;
            for (size_t i = 0; i < run && !c->bad; i++)
                body[got + i] = s->history[(s->history_pos + HISTORY - back + i) % HISTORY];
        }
        got += run;
    }

    int complete = !c->bad && got == size;
    if (complete)
        deliver(s, l, body, size);
    free(body);
    return complete ? FERRY_OK : FERRY_ERR_PROTOCOL;
}

static ferry_status on_begin(ferry *s, struct lane *l, struct cursor *c)
{
    uint32_t size = take_uint(c, 4);

    if (c->bad || size == 0 || l->partial_size != 0)
        return FERRY_ERR_PROTOCOL;
    if (size > s->max_message)
        return FERRY_ERR_LIMIT;
    l->partial = calloc(size, 1);
    if (!l->partial)
        return FERRY_ERR_MEMORY;
    l->partial_size = size;
    l->partial_got = 0;
    return FERRY_OK;
}

/* Pieces carry their own offset, so they may arrive in any order. */
static ferry_status on_piece(ferry *s, struct lane *l, struct cursor *c)
{
    uint32_t offset = take_uint(c, 4);
    uint32_t len = (uint32_t)c->left;

    if (c->bad || l->partial_size == 0)
        return FERRY_ERR_PROTOCOL;
    if (offset + len > l->partial_size)
        return FERRY_ERR_PROTOCOL;
    memcpy(l->partial + offset, c->p, len);

    l->partial_got += len;
    if (l->partial_got >= l->partial_size) {
        deliver(s, l, l->partial, l->partial_size);
        free(l->partial);
        l->partial = NULL;
        l->partial_size = 0;
    }
    return FERRY_OK;
}

static ferry_status on_abort(struct lane *l)
{
    if (l->partial_size == 0)
        return FERRY_ERR_PROTOCOL;
    free(l->partial);
    l->partial_size = 0;
    l->partial_got = 0;
    return FERRY_OK;
}

/* Property names are sent once and kept in a ring of slots. */
static ferry_status on_key(ferry *s, struct cursor *c)
{
    char *key = take_string(c);

    if (!key)
        return c->bad ? FERRY_ERR_PROTOCOL : FERRY_ERR_MEMORY;
    free(s->keys[s->key_next]);
    s->keys[s->key_next] = key;
    s->key_next = (s->key_next + 1) % s->key_slots;
    return FERRY_OK;
}

static ferry_status on_property(ferry *s, struct lane *l, struct cursor *c)
{
    while (c->left > 0) {
        unsigned slot = take_uint(c, 1);
        if (slot >= s->key_slots)
            return FERRY_ERR_PROTOCOL;
        char *value = take_string(c);
        if (!value)
            return c->bad ? FERRY_ERR_PROTOCOL : FERRY_ERR_MEMORY;

        const char *key = s->keys[slot];
        if (key[0] == ':' && strcmp(key + 1, "topic") == 0) {
            free(l->topic);
            l->topic = value;
            continue;
        }
        if (s->cb.on_property)
            s->cb.on_property(s->user, l->id, key, value);
        free(value);
    }
    return FERRY_OK;
}

/* A routed message lists the relays it has been through. */
static ferry_status on_routed(ferry *s, struct lane *l, struct cursor *c)
{
    uint16_t hops[MAX_ROUTE];
    unsigned nhops = 0;

    for (;;) {
        unsigned relay = take_uint(c, 2);
        if (c->bad)
            return FERRY_ERR_PROTOCOL;
        if (relay == 0)
            break;
        for (unsigned i = 0; i < nhops; i++)
            if (hops[i] == relay)
                return FERRY_OK; /* it has gone round in a circle: drop it */
        if (nhops > MAX_ROUTE)
            return FERRY_ERR_LIMIT;
        hops[nhops++] = (uint16_t)relay;
    }
    if (c->left > s->max_message)
        return FERRY_ERR_LIMIT;
    deliver(s, l, c->p, c->left);
    return FERRY_OK;
}

/* A ping is a token to be echoed, followed by optional padding. */
static ferry_status on_ping(ferry *s, struct cursor *c)
{
    size_t len = take_uint(c, 2);

    if (c->bad || len > MAX_FRAME - 2)
        return FERRY_ERR_PROTOCOL;
    uint8_t *reply = malloc(len + 2);
    if (!reply)
        return FERRY_ERR_MEMORY;
    reply[0] = (uint8_t)(len >> 8);
    reply[1] = (uint8_t)len;
    memcpy(reply + 2, c->p, len);
    send_frame(s, F_PONG, 0, reply, len + 2);
    free(reply);
    return FERRY_OK;
}

static ferry_status on_goodbye(ferry *s, struct cursor *c)
{
    static const char *const reasons[] = { "done", "going away", "overloaded", "protocol error" };
    unsigned code = take_uint(c, 1);

    if (s->cb.on_goodbye)
        s->cb.on_goodbye(s->user, code < sizeof reasons / sizeof *reasons ? reasons[code] : "unknown");
    send_frame(s, F_GOODBYE, 0, NULL, 0);
    return FERRY_CLOSED;
}

static ferry_status lane_frame(ferry *s, unsigned type, unsigned id, struct cursor *c)
{
    struct lane *l = find_lane(s, id);

    if (!l)
        return FERRY_ERR_PROTOCOL;
    /* Whole messages cannot be mixed into one that is arriving in pieces. */
    if (l->partial_size != 0 && (type == F_MESSAGE || type == F_PACKED || type == F_ROUTED))
        return FERRY_ERR_PROTOCOL;

    switch (type) {
    case F_CLOSE: return on_close(s, l);
    case F_PACKED: return on_packed(s, l, c);
    case F_BEGIN: return on_begin(s, l, c);
    case F_PIECE: return on_piece(s, l, c);
    case F_ABORT: return on_abort(l);
    case F_PROPERTY: return on_property(s, l, c);
    case F_ROUTED: return on_routed(s, l, c);
    case F_MESSAGE:
        if (c->left > s->max_message)
            return FERRY_ERR_LIMIT;
        deliver(s, l, c->p, c->left);
        return FERRY_OK;
    default: return FERRY_ERR_PROTOCOL;
    }
}

static ferry_status dispatch(ferry *s)
{
    struct cursor c = { s->payload, s->payload_size, 0 };
    unsigned type = s->header[0], id = s->header[1];

    if (!s->greeted && type != F_HELLO)
        return FERRY_ERR_PROTOCOL;

    switch (type) {
    case F_HELLO: return on_hello(s, &c);
    case F_TUNE: return on_tune(s, &c);
    case F_OPEN: return on_open(s, id, &c);
    case F_KEY: return on_key(s, &c);
    case F_PING: return on_ping(s, &c);
    case F_GOODBYE: return on_goodbye(s, &c);
    case F_PONG:
    case F_ACK: return FERRY_OK;
    default: return lane_frame(s, type, id, &c);
    }
}

ferry_status ferry_feed(ferry *s, const uint8_t *bytes, size_t len)
{
    while (s->status == FERRY_OK && len > 0) {
        if (s->header_got < HEADER_SIZE) {
            s->header[s->header_got++] = *bytes++;
            len--;
            if (s->header_got < HEADER_SIZE)
                continue;
            s->payload_size = (size_t)s->header[2] << 8 | s->header[3];
            s->payload_got = 0;
            if (s->payload_size > MAX_FRAME)
                return s->status = FERRY_ERR_LIMIT;
            s->payload = malloc(s->payload_size ? s->payload_size : 1);
            if (!s->payload)
                return s->status = FERRY_ERR_MEMORY;
        }

        size_t n = s->payload_size - s->payload_got;
        if (n > len)
            n = len;
        memcpy(s->payload + s->payload_got, bytes, n);
        s->payload_got += n;
        bytes += n;
        len -= n;

        if (s->payload_got == s->payload_size) {
            s->status = dispatch(s);
            free(s->payload);
            s->payload = NULL;
            s->header_got = 0;
        }
    }
    return s->status;
}

ferry *ferry_new(const ferry_callbacks *callbacks, void *user)
{
    ferry *s = calloc(1, sizeof *s);

    if (!s)
        return NULL;
    if (callbacks)
        s->cb = *callbacks;
    s->user = user;
    s->ack_every = 8;
    s->max_message = MAX_MESSAGE;
    if (resize_keys(s, 8) != FERRY_OK) {
        free(s);
        return NULL;
    }
    return s;
}

void ferry_free(ferry *s)
{
    if (!s)
        return;
    while (s->lanes) {
        struct lane *l = s->lanes;
        s->lanes = l->next;
        free_lane(l);
    }
    for (unsigned i = 0; i < s->key_slots; i++)
        free(s->keys[i]);
    free(s->keys);
    free(s->history);
    free(s->payload);
    free(s);
}

const char *ferry_peer(const ferry *s)
{
    return s->peer;
}
