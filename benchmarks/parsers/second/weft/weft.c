/*
 * weft - a small text template engine
 *
 *   <<name>>  <<upper(name) ~ "!">>        print an expression
 *   <<:let n = 2 * 3>>  <<:drop n>>        define and remove variables
 *   <<:if n > 1>> .. <<:else>> .. <<:end>>
 *   <<:each word in list>> .. <<:end>>     loop over comma-separated items
 *   <<# a comment>>
 */
#include "weft.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_IDENT 32
#define MAX_STRING 65536
#define MAX_OUTPUT (1 << 22)
#define MAX_DEPTH 48
#define MAX_ARGS 4
#define MAX_STEPS 20000

/* A value is a string when text is set, and a number otherwise. */
struct value {
    char *text;
    size_t len;
    long long num;
};

struct var {
    struct var *next;
    char name[MAX_IDENT];
    struct value value;
};

struct weft {
    struct var *vars;
    const char *p, *end;
    char *out;
    size_t out_len, out_cap;
    unsigned depth, steps;
    int failed;
    char error[96];
};

enum stop { STOP_EOF, STOP_ELSE, STOP_END };

static struct value number(long long n)
{
    return (struct value){ NULL, 0, n };
}

static struct value fail(weft *w, const char *message)
{
    if (!w->failed)
        snprintf(w->error, sizeof w->error, "%s", message);
    w->failed = 1;
    return number(0);
}

static struct value blank(weft *w, size_t len)
{
    if (len > MAX_STRING)
        return fail(w, "string too long");
    char *text = calloc(len + 1, 1);
    return text ? (struct value){ text, len, 0 } : fail(w, "out of memory");
}

static struct value string(weft *w, const char *s, size_t len)
{
    struct value v = blank(w, len);
    if (v.text)
        memcpy(v.text, s, len);
    return v;
}

static int make_string(weft *w, struct value *v)
{
    if (!v->text) {
        char digits[24];
        int n = snprintf(digits, sizeof digits, "%lld", v->num);
        *v = string(w, digits, (size_t)n);
    }
    return v->text != NULL;
}

static long long as_number(const struct value *v)
{
    return v->text ? strtoll(v->text, NULL, 10) : v->num;
}

static struct var **find_var(weft *w, const char *name)
{
    struct var **link = &w->vars;
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    return link;
}

/* Takes ownership of v. */
static int assign(weft *w, const char *name, struct value v)
{
    struct var **link = find_var(w, name);

    if (!*link) {
        if (strlen(name) >= MAX_IDENT || !(*link = calloc(1, sizeof **link))) {
            free(v.text);
            fail(w, "cannot define variable");
            return -1;
        }
        strcpy((*link)->name, name);
    }
    free((*link)->value.text);
    (*link)->value = v;
    return 0;
}

static void emit(weft *w, const char *s, size_t len)
{
    if (len > MAX_OUTPUT - w->out_len) {
        fail(w, "output too long");
        return;
    }
    if (w->out_len + len + 1 > w->out_cap) {
        size_t cap = (w->out_len + len + 1) * 2;
        char *grown = realloc(w->out, cap);
        if (!grown) {
            fail(w, "out of memory");
            return;
        }
        w->out = grown;
        w->out_cap = cap;
    }
    memcpy(w->out + w->out_len, s, len);
    w->out_len += len;
    w->out[w->out_len] = '\0';
}

static int peek(weft *w)
{
    while (w->p < w->end && isspace((unsigned char)*w->p))
        w->p++;
    return w->p < w->end ? (unsigned char)*w->p : -1;
}

static int looking_at(const weft *w, const char *token)
{
    size_t n = strlen(token);
    return (size_t)(w->end - w->p) >= n && memcmp(w->p, token, n) == 0;
}

static int match(weft *w, const char *token)
{
    peek(w);
    if (!looking_at(w, token))
        return 0;
    w->p += strlen(token);
    return 1;
}

static void expect(weft *w, const char *token)
{
    if (!match(w, token))
        fail(w, "syntax error");
}

static void identifier(weft *w, char name[MAX_IDENT])
{
    size_t n = 0;

    peek(w);
    while (w->p < w->end && n < MAX_IDENT - 1 && (isalnum((unsigned char)*w->p) || *w->p == '_'))
        name[n++] = *w->p++;
    name[n] = '\0';
    if (n == 0)
        fail(w, "expected a name");
}

static struct value literal(weft *w)
{
    const char *start = ++w->p;
    size_t span = 0, room = (size_t)(w->end - start);

    while (span < room && start[span] != '"')
        span += start[span] == '\\' ? 2 : 1;
    if (span == room)
        return fail(w, "unterminated string");

    struct value v = blank(w, span);
    if (!v.text)
        return v;
    v.len = 0;
    for (size_t i = 0; i < span; i++) {
        char c = start[i];
        if (c == '\\') {
            c = start[++i];
            c = c == 'n' ? '\n' : c == 't' ? '\t' : c;
        }
        v.text[v.len++] = c;
    }
    w->p = start + span + 1;
    return v;
}

static struct value fn_len(weft *w, struct value *a)
{
    return make_string(w, a) ? number((long long)a->len) : number(0);
}

static struct value fn_upper(weft *w, struct value *a)
{
    if (!make_string(w, a))
        return number(0);
    struct value v = string(w, a->text, a->len);
    for (size_t i = 0; i < v.len; i++)
        v.text[i] = (char)toupper((unsigned char)v.text[i]);
    return v;
}

static struct value fn_html(weft *w, struct value *a)
{
    size_t need = 0;

    if (!make_string(w, a))
        return number(0);
    for (size_t i = 0; i < a->len; i++) {
        switch (a->text[i]) {
        case '<': case '>': need += 4; break;
        case '&': case '\'': case '"': need += 5; break;
        default: need++; break;
        }
    }
    struct value v = blank(w, need);
    char *dst = v.text;
    for (size_t i = 0; dst && i < a->len; i++) {
        char c = a->text[i];
        const char *entity = c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;"
                           : c == '\'' ? "&#39;" : c == '"' ? "&quot;" : NULL;
        if (entity) {
            strcpy(dst, entity);
            dst += strlen(entity);
        } else {
            *dst++ = c;
            *dst = '\0';
        }
    }
    return v;
}

static struct value fn_repeat(weft *w, struct value *a)
{
    long long times = as_number(&a[1]);

    if (!make_string(w, a) || times < 0 || times > UINT32_MAX)
        return fail(w, "bad repeat count");
    uint32_t total = (uint32_t)a->len * (uint32_t)times;
    struct value v = blank(w, total);
    if (!v.text || a->len == 0)
        return v;
    for (long long i = 0; i < times; i++)
        memcpy(v.text + (size_t)i * a->len, a->text, a->len);
    return v;
}

static struct value fn_slice(weft *w, struct value *a)
{
    long long from = as_number(&a[1]), count = as_number(&a[2]);

    if (!make_string(w, a))
        return number(0);
    long long len = (long long)a->len;
    if (from < 0)
        from = from < -len ? 0 : len + from;
    if (from > len)
        from = len;
    if (count < 0 || count > len - from)
        count = len - from;
    return string(w, a->text + from, (size_t)count);
}

static const char weekdays[7][10] = {
    "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday",
};

static const unsigned char month_days[12] = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 };

/* weekday(year, month, day) in the Gregorian calendar. */
static struct value fn_weekday(weft *w, struct value *a)
{
    long long year = as_number(&a[0]), month = as_number(&a[1]), day = as_number(&a[2]);

    if (year < 1 || year > 9999 || month < 1 || day < 1 || day > 31)
        return fail(w, "bad date");
    long long leap_year = month > 2 ? year : year - 1;
    long long days = (year - 1) * 365 + leap_year / 4 - leap_year / 100 + leap_year / 400 + day;
    for (long long m = 1; m < month; m++)
        days += month_days[m - 1];
    return string(w, weekdays[days % 7], strlen(weekdays[days % 7]));
}

static const struct function {
    const char *name;
    unsigned arity;
    struct value (*call)(weft *, struct value *);
} functions[] = {
    { "len", 1, fn_len },       { "upper", 1, fn_upper }, { "html", 1, fn_html },
    { "repeat", 2, fn_repeat }, { "slice", 3, fn_slice }, { "weekday", 3, fn_weekday },
};

static struct value expression(weft *w, int live);

static struct value call(weft *w, const char *name, int live)
{
    const struct function *fn = NULL;
    struct value args[MAX_ARGS], result = number(0);
    unsigned argc = 0;

    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (strcmp(functions[i].name, name) == 0)
            fn = &functions[i];
    if (!fn)
        return fail(w, "unknown function");

    do {
        if (argc == MAX_ARGS) {
            fail(w, "too many arguments");
            break;
        }
        args[argc++] = expression(w, live);
    } while (!w->failed && match(w, ","));
    expect(w, ")");

    if (argc != fn->arity)
        fail(w, "wrong number of arguments");
    if (live && !w->failed)
        result = fn->call(w, args);
    while (argc > 0)
        free(args[--argc].text);
    return result;
}

static struct value primary(weft *w, int live)
{
    int c = peek(w);
    char name[MAX_IDENT];

    if (c == '"')
        return literal(w);
    if (match(w, "(")) {
        struct value v = expression(w, live);
        expect(w, ")");
        return v;
    }
    if (isdigit(c)) {
        long long n = 0;
        while (w->p < w->end && isdigit((unsigned char)*w->p)) {
            if (n > INT64_MAX / 10 - 1)
                return fail(w, "number too large");
            n = n * 10 + (*w->p++ - '0');
        }
        return number(n);
    }
    identifier(w, name);
    if (w->failed)
        return number(0);
    if (match(w, "("))
        return call(w, name, live);

    const struct var *var = *find_var(w, name);
    if (!var)
        return live ? fail(w, "undefined variable") : number(0);
    return var->value.text ? string(w, var->value.text, var->value.len) : var->value;
}

static int truth(struct value v)
{
    int yes = v.text ? v.len > 0 : v.num != 0;
    free(v.text);
    return yes;
}

/* A leading '@' evaluates the text of its operand as an expression. */
static struct value unary(weft *w, int live)
{
    int negate = 0, invert = 0;

    while (match(w, "!"))
        invert++;
    while (match(w, "-"))
        negate = !negate;

    int indirect = match(w, "@");
    struct value v = primary(w, live);
    if (indirect && live && !w->failed && v.text) {
        const char *p = w->p, *end = w->end;
        unsigned depth = w->depth;
        char *code = v.text;
        w->p = code;
        w->end = code + v.len;
        w->depth = 0;
        v = expression(w, live);
        if (peek(w) != -1)
            fail(w, "syntax error");
        w->p = p;
        w->end = end;
        w->depth = depth;
        free(code);
    }
    if (negate) {
        unsigned long long n = (unsigned long long)as_number(&v);
        free(v.text);
        v = number((long long)(0 - n));
    }
    return invert ? number(truth(v) ^ (invert & 1)) : v;
}

static struct value apply(weft *w, int op, struct value *a, struct value *b)
{
    if (op == '~') {
        if (!make_string(w, a) || !make_string(w, b))
            return number(0);
        struct value v = blank(w, a->len + b->len);
        if (v.text) {
            memcpy(v.text, a->text, a->len);
            memcpy(v.text + a->len, b->text, b->len);
        }
        return v;
    }
    if (op == '=' && a->text && b->text)
        return number(a->len == b->len && memcmp(a->text, b->text, a->len) == 0);

    long long x = as_number(a), y = as_number(b);
    unsigned long long ux = (unsigned long long)x, uy = (unsigned long long)y;
    switch (op) {
    case '+': return number((long long)(ux + uy));
    case '-': return number((long long)(ux - uy));
    case '*': return number((long long)(ux * uy));
    case '/':
        if (y == 0)
            return fail(w, "division by zero");
        return number(y == -1 ? (long long)(0 - ux) : x / y);
    case '%': return number(y == -1 ? 0 : x % y);
    case '<': return number(x < y);
    case '>': return number(x > y);
    default: return number(x == y);
    }
}

static struct value binary(weft *w, unsigned level, int live)
{
    static const char *const operators[] = { "=<>", "~", "+-", "*/%" };

    if (level == sizeof operators / sizeof *operators)
        return unary(w, live);

    struct value left = binary(w, level + 1, live);
    while (!w->failed) {
        int op = peek(w);
        if (op <= 0 || !strchr(operators[level], op) || looking_at(w, ">>"))
            break;
        w->p++;
        struct value right = binary(w, level + 1, live);
        struct value result = live && !w->failed ? apply(w, op, &left, &right) : number(0);
        free(left.text);
        free(right.text);
        left = result;
    }
    return left;
}

static struct value expression(weft *w, int live)
{
    if (w->depth >= MAX_DEPTH)
        return fail(w, "nested too deeply");
    w->depth++;
    struct value v = binary(w, 0, live);
    w->depth--;
    return v;
}

static enum stop block(weft *w, int live);

static void do_if(weft *w, int live)
{
    int taken = truth(expression(w, live));

    expect(w, ">>");
    enum stop stop = block(w, live && taken);
    if (stop == STOP_ELSE)
        stop = block(w, live && !taken);
    if (stop != STOP_END)
        fail(w, "if without end");
}

static void do_each(weft *w, int live)
{
    char item[MAX_IDENT], list[MAX_IDENT];

    identifier(w, item);
    expect(w, "in");
    identifier(w, list);
    expect(w, ">>");

    const char *body = w->p, *next = NULL;
    const struct var *var = *find_var(w, list);
    if (live && (!var || !var->value.text || strcmp(item, list) == 0))
        fail(w, "not a list");
    else if (live && var->value.len > 0)
        next = var->value.text;

    do {
        int have = next != NULL;
        if (have) {
            size_t n = 0;
            while (next[n] != '\0' && next[n] != ',')
                n++;
            assign(w, item, string(w, next, n));
            next = next[n] ? next + n + 1 : NULL;
        }
        w->p = body;
        if (block(w, have) != STOP_END)
            fail(w, "each without end");
    } while (next && !w->failed);
}

static void do_let(weft *w, int live)
{
    char name[MAX_IDENT];

    identifier(w, name);
    expect(w, "=");
    struct value v = expression(w, live);
    expect(w, ">>");
    if (live && !w->failed)
        assign(w, name, v);
    else
        free(v.text);
}

static void do_drop(weft *w, int live)
{
    char name[MAX_IDENT];

    identifier(w, name);
    expect(w, ">>");
    if (!live || w->failed)
        return;

    struct var **link = find_var(w, name);
    struct var *var = *link;
    *link = var->next;
    free(var->value.text);
    free(var);
}

static enum stop directive(weft *w, int live)
{
    char word[MAX_IDENT];

    identifier(w, word);
    if (strcmp(word, "end") == 0 || strcmp(word, "else") == 0) {
        expect(w, ">>");
        return word[1] == 'n' ? STOP_END : STOP_ELSE;
    }
    if (strcmp(word, "if") == 0)
        do_if(w, live);
    else if (strcmp(word, "each") == 0)
        do_each(w, live);
    else if (strcmp(word, "let") == 0)
        do_let(w, live);
    else if (strcmp(word, "drop") == 0)
        do_drop(w, live);
    else
        fail(w, "unknown directive");
    return STOP_EOF;
}

/* Text in a branch that is not taken is parsed with live set to 0. */
static enum stop block(weft *w, int live)
{
    enum stop stop = STOP_EOF;

    if (++w->depth > MAX_DEPTH)
        fail(w, "nested too deeply");
    while (stop == STOP_EOF && !w->failed && w->p < w->end) {
        const char *text = w->p;
        while (w->p < w->end && !looking_at(w, "<<"))
            w->p++;
        if (live)
            emit(w, text, (size_t)(w->p - text));
        if (!match(w, "<<"))
            break;

        if (++w->steps > MAX_STEPS) {
            fail(w, "template runs too long");
        } else if (match(w, "#")) {
            while (w->p < w->end && !looking_at(w, ">>"))
                w->p++;
            expect(w, ">>");
        } else if (match(w, ":")) {
            stop = directive(w, live);
        } else {
            struct value v = expression(w, live);
            expect(w, ">>");
            if (live && !w->failed && make_string(w, &v))
                emit(w, v.text, v.len);
            free(v.text);
        }
    }
    w->depth--;
    return stop;
}

weft *weft_new(void)
{
    return calloc(1, sizeof(weft));
}

void weft_free(weft *w)
{
    while (w && w->vars) {
        struct var *var = w->vars;
        w->vars = var->next;
        free(var->value.text);
        free(var);
    }
    free(w);
}

int weft_set_string(weft *w, const char *name, const char *text)
{
    struct value v = string(w, text, strlen(text));
    return v.text ? assign(w, name, v) : -1;
}

int weft_set_number(weft *w, const char *name, long long n)
{
    return assign(w, name, number(n));
}

char *weft_render(weft *w, const char *source, size_t len)
{
    w->p = source;
    w->end = source + len;
    w->out = NULL;
    w->out_len = w->out_cap = 0;
    w->depth = w->steps = 0;
    w->failed = 0;

    emit(w, "", 0);
    if (block(w, 1) != STOP_EOF)
        fail(w, "else or end outside a block");
    if (w->failed) {
        free(w->out);
        return NULL;
    }
    return w->out;
}

const char *weft_error(const weft *w)
{
    return w->error;
}
