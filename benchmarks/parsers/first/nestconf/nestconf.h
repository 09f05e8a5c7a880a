/* nestconf - nested configuration files.
 *
 *     name = "demo"                 # comment
 *     server { port = 8080; buffer = 64kb; debug = false }
 *     hosts = ["a", 'b']
 *     hosts += "${name}.example"
 *     backup = $server              # a copy; $_ is the last value assigned
 *     admin = ($server.port + 1)
 *     unset backup
 */
#ifndef NESTCONF_H
#define NESTCONF_H

#include <stddef.h>

typedef enum { NC_NONE, NC_BOOL, NC_INT, NC_STRING, NC_LIST, NC_TABLE } nc_type;
typedef struct nc_value nc_value;

typedef struct {
    int line;
    const char *message;
} nc_error;

/* Returns the root table, or NULL after filling *error (which may be NULL). */
nc_value *nc_parse(const char *text, nc_error *error);
void nc_free(nc_value *root);

/* Accessors accept NULL and values of the wrong type. */
const nc_value *nc_get(const nc_value *table, const char *path);
const nc_value *nc_at(const nc_value *container, size_t index);
size_t nc_count(const nc_value *container);
nc_type nc_typeof(const nc_value *value);
const char *nc_key(const nc_value *value);
long long nc_int(const nc_value *value, long long fallback);
const char *nc_string(const nc_value *value, const char *fallback);

#endif
