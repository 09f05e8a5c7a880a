#define _POSIX_C_SOURCE 200809L
#include "nestconf.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DEPTH 32
#define MAX_NAME 128
#define MAX_STRING 512
#define COPY_BUDGET (1u << 20)

struct nc_value {
    nc_type type;
    char *key;
    long long number;
    char *string;
    nc_value **items;
    size_t count;
};

typedef struct {
    const char *p;
    const char *error;
    int line, depth;
    size_t copied;
    nc_value *root, *last;
} parser;

static nc_value *parse_value(parser *ps);
static int parse_sum(parser *ps, long long *out);

static int fail(parser *ps, const char *message)
{
    if (!ps->error)
        ps->error = message;
    return 0;
}

static nc_value *discard(parser *ps, nc_value *v, const char *message)
{
    nc_free(v);
    fail(ps, message);
    return NULL;
}

static nc_value *new_value(parser *ps, nc_type type, long long number, const char *string)
{
    nc_value *v = calloc(1, sizeof *v);

    if (!v || (string && !(v->string = strdup(string))))
        return discard(ps, v, "out of memory");
    v->type = type;
    v->number = number;
    return v;
}

/* Takes ownership of `item`, even on failure. */
static int append(parser *ps, nc_value *parent, const char *key, nc_value *item)
{
    nc_value **items = realloc(parent->items, (parent->count + 1) * sizeof *items);

    if (items)
        parent->items = items;
    if (!items || (key && !(item->key = strdup(key)))) {
        nc_free(item);
        return fail(ps, "out of memory");
    }
    items[parent->count++] = item;
    return 1;
}

static nc_value **find_slot(const nc_value *table, const char *key, size_t len)
{
    for (size_t i = 0; table->type == NC_TABLE && i < table->count; i++)
        if (strncmp(table->items[i]->key, key, len) == 0 && table->items[i]->key[len] == '\0')
            return &table->items[i];
    return NULL;
}

static void remove_slot(nc_value *table, nc_value **slot)
{
    size_t after = --table->count - (size_t)(slot - table->items);

    nc_free(*slot);
    memmove(slot, slot + 1, after * sizeof *slot);
}

static nc_value *copy_value(parser *ps, const nc_value *src, int depth)
{
    nc_value *v;

    ps->copied += MAX_NAME + (src->string ? strlen(src->string) : 0);
    if (depth > MAX_DEPTH || ps->copied > COPY_BUDGET)
        return discard(ps, NULL, "reference is too large");
    v = new_value(ps, src->type, src->number, src->string);
    for (size_t i = 0; v && i < src->count; i++) {
        nc_value *item = copy_value(ps, src->items[i], depth + 1);

        if (!item || !append(ps, v, src->items[i]->key, item))
            return discard(ps, v, NULL);
    }
    return v;
}

static void skip_space(parser *ps)
{
    for (;;) {
        if (*ps->p == '#')
            ps->p += strcspn(ps->p, "\n");
        if (!isspace((unsigned char)*ps->p))
            return;
        if (*ps->p++ == '\n' && ps->line < INT_MAX)
            ps->line++;
    }
}

static int accept_token(parser *ps, const char *token)
{
    skip_space(ps);
    if (strncmp(ps->p, token, strlen(token)) != 0)
        return 0;
    ps->p += strlen(token);
    return 1;
}

static int read_name(parser *ps, char name[MAX_NAME], int dotted)
{
    size_t n = 0;

    skip_space(ps);
    while (isalnum((unsigned char)*ps->p) || *ps->p == '_' || (dotted && *ps->p == '.')) {
        if (n == MAX_NAME - 1)
            return fail(ps, "name is too long");
        name[n++] = *ps->p++;
    }
    name[n] = '\0';
    return n > 0 || fail(ps, "expected a name");
}

static const nc_value *read_reference(parser *ps)
{
    char path[MAX_NAME];
    const nc_value *v;

    if (!read_name(ps, path, 1))
        return NULL;
    v = strcmp(path, "_") == 0 ? ps->last : nc_get(ps->root, path);
    if (!v || v->type == NC_NONE)
        return discard(ps, NULL, "undefined reference");
    return v;
}

static int apply_unit(parser *ps, long long *number)
{
    char unit[MAX_NAME];
    long long scale;

    if (!read_name(ps, unit, 0))
        return 0;
    if (strcmp(unit, "s") == 0) {
        scale = 1;
    } else if (strcmp(unit, "min") == 0) {
        scale = 60;
    } else if (unit[1] == 'b' && unit[2] == '\0') {
        switch (unit[0]) {
        case 'k': scale = 1LL << 10; break;
        case 'm': scale = 1LL << 20; break;
        case 'g': scale = 1LL << 30; break;
        }
    } else {
        return fail(ps, "unknown unit");
    }
    if (*number > INT_MAX / scale)
        return fail(ps, "number is out of range");
    *number *= scale;
    return 1;
}

/* Digits may be grouped with underscores: 1_000_000. */
static int parse_number(parser *ps, long long *out)
{
    char digits[24];
    size_t n = 0;

    if (strspn(ps->p, "0123456789") >= sizeof digits)
        return fail(ps, "number is too long");
    for (; isdigit((unsigned char)*ps->p) || *ps->p == '_'; ps->p++)
        if (*ps->p != '_')
            digits[n++] = *ps->p;
    digits[n] = '\0';
    *out = strtoll(digits, NULL, 10);
    if (*out > INT_MAX)
        return fail(ps, "number is out of range");
    return isalpha((unsigned char)*ps->p) ? apply_unit(ps, out) : 1;
}

static int parse_factor(parser *ps, long long *out)
{
    int negative = accept_token(ps, "-");

    if (accept_token(ps, "(")) {
        if (!parse_sum(ps, out))
            return 0;
        if (!accept_token(ps, ")"))
            return fail(ps, "expected ')'");
    } else if (accept_token(ps, "$")) {
        const nc_value *v = read_reference(ps);

        if (nc_typeof(v) != NC_INT)
            return fail(ps, "expected a reference to a number");
        *out = v->number;
    } else if (!isdigit((unsigned char)*ps->p) || !parse_number(ps, out)) {
        return fail(ps, "expected a number");
    }
    if (negative)
        *out = -*out;
    return 1;
}

static int parse_product(parser *ps, long long *out)
{
    long long rhs;

    if (!parse_factor(ps, out))
        return 0;
    while (accept_token(ps, "*") || accept_token(ps, "/") || accept_token(ps, "%")) {
        char op = ps->p[-1];

        if (!parse_factor(ps, &rhs))
            return 0;
        if (op == '/' && rhs == 0)
            return fail(ps, "division by zero");
        *out = op == '*' ? *out * rhs : op == '/' ? *out / rhs : *out % rhs;
        if (llabs(*out) > INT_MAX)
            return fail(ps, "number is out of range");
    }
    return 1;
}

static int parse_sum(parser *ps, long long *out)
{
    long long rhs;

    if (!parse_product(ps, out))
        return 0;
    while (accept_token(ps, "+") || accept_token(ps, "-")) {
        char op = ps->p[-1];

        if (!parse_product(ps, &rhs))
            return 0;
        *out += op == '+' ? rhs : -rhs;
        if (llabs(*out) > INT_MAX)
            return fail(ps, "number is out of range");
    }
    return 1;
}

static int interpolate(parser *ps, char *buf, size_t *len)
{
    const nc_value *v = read_reference(ps);
    const char *text;
    char number[24];
    size_t n;

    if (!v || !accept_token(ps, "}"))
        return fail(ps, "expected '}'");
    if (v->type == NC_LIST || v->type == NC_TABLE)
        return fail(ps, "cannot put a container in a string");
    snprintf(number, sizeof number, "%lld", v->number);
    text = v->type == NC_INT ? number : v->string;
    n = strlen(text);
    if (n >= MAX_STRING - *len)
        return fail(ps, "string is too long");
    memcpy(buf + *len, text, n);
    *len += n;
    return 1;
}

static nc_value *parse_string(parser *ps)
{
    char buf[MAX_STRING];
    size_t len = 0;

    while (*ps->p != '"') {
        char c = *ps->p++;

        if (c == '\0' || c == '\n')
            return discard(ps, NULL, "unterminated string");
        if (c == '\\') {
            c = *ps->p++;
            c = c == 'n' ? '\n' : c == 't' ? '\t' : c;
        } else if (c == '$' && *ps->p == '{') {
            ps->p++;
            if (!interpolate(ps, buf, &len))
                return NULL;
            continue;
        }
        if (len == sizeof buf - 1)
            return discard(ps, NULL, "string is too long");
        buf[len++] = c;
    }
    ps->p++;
    buf[len] = '\0';
    return new_value(ps, NC_STRING, 0, buf);
}

/* No escapes, except that a doubled quote stands for one quote. */
static nc_value *parse_literal(parser *ps)
{
    const char *end = ps->p;
    size_t len = 0, n = 0;
    nc_value *v;

    for (; *end != '\'' || end[1] == '\''; end++) {
        if (*end == '\0' || *end == '\n')
            return discard(ps, NULL, "unterminated string");
        if (*end == '\'')
            end++;
        else
            len++;
    }
    v = new_value(ps, NC_STRING, 0, NULL);
    if (!v || !(v->string = malloc(len + 1)))
        return discard(ps, v, "out of memory");
    for (; ps->p < end; ps->p += *ps->p == '\'' ? 2 : 1)
        v->string[n++] = *ps->p;
    v->string[n] = '\0';
    ps->p++;
    return v;
}

static nc_value *parse_list(parser *ps)
{
    nc_value *list = new_value(ps, NC_LIST, 0, NULL);

    while (list && !accept_token(ps, "]")) {
        nc_value *item = parse_value(ps);

        if (!item || !append(ps, list, NULL, item))
            return discard(ps, list, NULL);
        if (!accept_token(ps, ",") && *ps->p != ']')
            return discard(ps, list, "expected ',' or ']'");
    }
    return list;
}

static int parse_statement(parser *ps, nc_value *table)
{
    char key[MAX_NAME];
    nc_value **slot, *v;
    int extend;

    if (!read_name(ps, key, 0))
        return 0;
    if (strcmp(key, "unset") == 0) {
        if (!read_name(ps, key, 0))
            return 0;
        if ((slot = find_slot(table, key, strlen(key))) != NULL)
            remove_slot(table, slot);
        return 1;
    }
    extend = accept_token(ps, "+=");
    if (!extend && !accept_token(ps, "=") && *ps->p != '{')
        return fail(ps, "expected '=', '+=' or '{'");
    if (!(v = parse_value(ps)))
        return 0;
    slot = find_slot(table, key, strlen(key));
    ps->last = v;
    if (extend && (!slot || (*slot)->type != NC_LIST)) {
        nc_free(v);
        return fail(ps, "'+=' needs a list");
    }
    if (extend)
        return append(ps, *slot, NULL, v);
    if (slot)
        remove_slot(table, slot);
    return append(ps, table, key, v);
}

static int parse_body(parser *ps, nc_value *table, char closer)
{
    for (skip_space(ps); *ps->p != closer; skip_space(ps))
        if (!accept_token(ps, ";") && !parse_statement(ps, table))
            return 0;
    return 1;
}

static nc_value *parse_value(parser *ps)
{
    const nc_value *target;
    nc_value *v = NULL;
    long long number;

    if (++ps->depth > MAX_DEPTH) {
        fail(ps, "nested too deeply");
    } else if (accept_token(ps, "\"")) {
        v = parse_string(ps);
    } else if (accept_token(ps, "'")) {
        v = parse_literal(ps);
    } else if (accept_token(ps, "[")) {
        v = parse_list(ps);
    } else if (accept_token(ps, "{")) {
        v = new_value(ps, NC_TABLE, 0, NULL);
        if (v && (!parse_body(ps, v, '}') || !accept_token(ps, "}")))
            v = discard(ps, v, NULL);
    } else if (accept_token(ps, "$")) {
        if ((target = read_reference(ps)) != NULL)
            v = copy_value(ps, target, ps->depth);
    } else if (accept_token(ps, "true")) {
        v = new_value(ps, NC_BOOL, 1, NULL);
    } else if (accept_token(ps, "false")) {
        v = new_value(ps, NC_BOOL, 0, NULL);
    } else if (parse_factor(ps, &number)) {
        v = new_value(ps, NC_INT, number, NULL);
    }
    ps->depth--;
    return v;
}

nc_value *nc_parse(const char *text, nc_error *error)
{
    parser ps = {.p = text, .line = 1};

    ps.root = new_value(&ps, NC_TABLE, 0, NULL);
    if (ps.root && parse_body(&ps, ps.root, '\0'))
        return ps.root;
    nc_free(ps.root);
    if (error) {
        error->line = ps.line;
        error->message = ps.error;
    }
    return NULL;
}

void nc_free(nc_value *root)
{
    if (!root)
        return;
    for (size_t i = 0; i < root->count; i++)
        nc_free(root->items[i]);
    free(root->items);
    free(root->string);
    free(root->key);
    free(root);
}

const nc_value *nc_get(const nc_value *table, const char *path)
{
    while (table && *path) {
        size_t len = strcspn(path, ".");
        nc_value **slot = find_slot(table, path, len);

        table = slot ? *slot : NULL;
        path += len + (path[len] == '.');
    }
    return table;
}

const nc_value *nc_at(const nc_value *container, size_t index)
{
    return index < nc_count(container) ? container->items[index] : NULL;
}

size_t nc_count(const nc_value *container)
{
    return container ? container->count : 0;
}

nc_type nc_typeof(const nc_value *value)
{
    return value ? value->type : NC_NONE;
}

const char *nc_key(const nc_value *value)
{
    return value ? value->key : NULL;
}

long long nc_int(const nc_value *value, long long fallback)
{
    return nc_typeof(value) == NC_INT || nc_typeof(value) == NC_BOOL ? value->number : fallback;
}

const char *nc_string(const nc_value *value, const char *fallback)
{
    return nc_typeof(value) == NC_STRING ? value->string : fallback;
}
