/* wirebus - the server side of a small multiplexed messaging protocol.
 *
 * Each frame is: 0xB5, a type, flags, a 16-bit big-endian length, a payload.
 * The library does no I/O: feed it what arrives and send what it queues.
 */
#ifndef WIREBUS_H
#define WIREBUS_H

#include <stddef.h>
#include <stdint.h>

enum {
    WB_OK = 0,
    WB_EPROTO = -1,
    WB_ELIMIT = -2,
    WB_ENOMEM = -3,
    WB_ECLOSED = -4
};

typedef struct wb_session wb_session;

/* Called for each whole message. It must not call back into the session. */
typedef void (*wb_message_fn)(void *user, const char *topic, const uint8_t *body, size_t size);

/* Returns NULL if memory runs out. `on_message` may be NULL. */
wb_session *wb_new(wb_message_fn on_message, void *user);

/* Takes received bytes, split anywhere. After an error the session only
 * returns that error again, and should be freed. */
int wb_feed(wb_session *session, const uint8_t *bytes, size_t n);

/* Moves up to `cap` queued bytes to `buf` and returns how many. */
size_t wb_take_output(wb_session *session, uint8_t *buf, size_t cap);

/* The name the peer gave, or "" before its greeting. */
const char *wb_peer_name(const wb_session *session);

void wb_free(wb_session *session);

#endif
