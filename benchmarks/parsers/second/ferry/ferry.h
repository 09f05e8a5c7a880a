/* ferry - receiving side of the Ferry multiplexed messaging protocol */
#ifndef FERRY_H
#define FERRY_H

#include <stddef.h>
#include <stdint.h>

typedef struct ferry ferry;

typedef enum {
    FERRY_OK = 0,
    FERRY_CLOSED,
    FERRY_ERR_PROTOCOL,
    FERRY_ERR_LIMIT,
    FERRY_ERR_MEMORY
} ferry_status;

/*
 * Any callback may be NULL. Pointers are valid only during the call, and
 * callbacks must not call back into the session.
 */
typedef struct {
    void (*on_send)(void *user, const uint8_t *bytes, size_t len);
    void (*on_message)(void *user, const char *topic, const uint8_t *body, size_t len);
    void (*on_property)(void *user, unsigned lane, const char *key, const char *value);
    void (*on_goodbye)(void *user, const char *reason);
} ferry_callbacks;

ferry *ferry_new(const ferry_callbacks *callbacks, void *user);
void ferry_free(ferry *s);

/*
 * Feed bytes from the peer, in pieces of any size. Once this has returned
 * anything but FERRY_OK it keeps returning the same status.
 */
ferry_status ferry_feed(ferry *s, const uint8_t *bytes, size_t len);

/* The name that the peer gave in its greeting, or "". */
const char *ferry_peer(const ferry *s);

#endif
