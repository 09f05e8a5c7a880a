#include <string.h>

#include "wirebus.h"

static volatile size_t sink;

static void on_message(void *user, const char *topic, const uint8_t *body, size_t size)
{
    (void)user;
    sink += strlen(topic);
    if (size > 0)
        sink += body[0] + body[size - 1];
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    wb_session *session = wb_new(on_message, NULL);
    uint8_t reply[256];
    int status = WB_OK;

    if (!session)
        return 0;
    while (size > 0 && status == WB_OK) {
        size_t n = size < 13 ? size : 13;

        status = wb_feed(session, data, n);
        data += n;
        size -= n;
        while (wb_take_output(session, reply, sizeof reply) > 0)
            sink += reply[0];
    }
    sink += strlen(wb_peer_name(session));
    wb_free(session);
    return 0;
}
