#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "nestconf.h"

static volatile size_t sink;

static void walk(const nc_value *value)
{
    if (nc_key(value))
        sink += strlen(nc_key(value));
    sink += strlen(nc_string(value, "")) + (size_t)nc_int(value, 0);
    for (size_t i = 0; i < nc_count(value); i++)
        walk(nc_at(value, i));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = malloc(size + 1);
    nc_error error;
    nc_value *root;

    if (!text)
        return 0;
    memcpy(text, data, size);
    text[size] = '\0';
    root = nc_parse(text, &error);
    walk(root);
    walk(nc_get(root, "server.port"));
    nc_free(root);
    free(text);
    return 0;
}
