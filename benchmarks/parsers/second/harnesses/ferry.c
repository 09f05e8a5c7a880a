#include "ferry.h"

#include <string.h>

static volatile size_t sink;

static void on_send(void *user, const uint8_t *bytes, size_t len)
{
    (void)user;
    for (size_t i = 0; i < len; i++)
        sink += bytes[i];
}

static void on_message(void *user, const char *topic, const uint8_t *body, size_t len)
{
    sink += strlen(topic);
    on_send(user, body, len);
}

static void on_property(void *user, unsigned lane, const char *key, const char *value)
{
    (void)user;
    sink += lane + strlen(key) + strlen(value);
}

static void on_goodbye(void *user, const char *reason)
{
    (void)user;
    sink += strlen(reason);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const ferry_callbacks callbacks = { on_send, on_message, on_property, on_goodbye };
    ferry *s = ferry_new(&callbacks, NULL);

    if (!s)
        return 0;
    while (size > 0) {
        size_t n = size < 37 ? size : 37;
        if (ferry_feed(s, data, n) != FERRY_OK)
            break;
        data += n;
        size -= n;
    }
    sink += strlen(ferry_peer(s));
    ferry_free(s);
    return 0;
}
