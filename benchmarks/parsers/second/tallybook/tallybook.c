/*
 * tallybook - balance a plain-text account book read from standard input
 *
 *   unit EUR 2                      a unit and its decimal places
 *   rate USD 92/100                 its worth in the first unit
 *   open assets:bank EUR
 *   alias bank assets:bank
 *   on 2024-03-01 "Rent" +home      start an entry, with tags
 *     expenses:rent 800.00          postings are indented
 *     bank                          one amount may be left out
 *   split 30.00 bank ann=2 bob=1    share a cost by weight
 *   again 3                         post the last entry three more times
 *   undo                            take the last entry back
 *   close expenses:rent
 *   report                          ; comments start with a semicolon
 */
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif

#include <ctype.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_LINE 512
#define MAX_WORDS 24
#define MAX_UNITS 8
#define MAX_ACCOUNTS 256
#define MAX_POSTINGS 32
#define MAX_PLACES 6
#define MAX_AMOUNT 1000000000000LL

struct unit {
    char code[8];
    int places;
    long num, den;
};

struct account {
    struct account *next;
    char *name;
    const struct unit *unit;
    long long balance;
    unsigned uses;
};

struct alias {
    struct alias *next;
    char *name;
    struct account *account;
};

struct posting {
    struct account *account;
    long long amount;
};

struct entry {
    int month;
    char *title;
    struct posting *postings;
    int count, capacity;
    int open_slot; /* the posting with no amount, or -1 */
};

struct book {
    struct unit units[MAX_UNITS];
    int nunits;
    struct account *accounts;
    int naccounts;
    struct alias *aliases;
    struct entry *current, *last;
    int last_times;
    unsigned long line;
    unsigned errors;
};

static unsigned entries_by_quarter[4];

static int complain(struct book *b, const char *format, ...)
{
    va_list ap;

    fprintf(stderr, "tallybook: line %lu: ", b->line);
    va_start(ap, format);
    vfprintf(stderr, format, ap);
    va_end(ap);
    fputc('\n', stderr);
    b->errors++;
    return -1;
}

/* Split a line in place. Double quotes keep spaces inside a word. */
static int split_words(char *p, char **words)
{
    int n = 0;

    for (;;) {
        while (isspace((unsigned char)*p))
            p++;
        if (*p == '\0' || *p == ';')
            break;
        if (n == MAX_WORDS)
            return -1;
        if (*p == '"') {
            words[n++] = ++p;
            p = strchr(p, '"');
            if (!p)
                return -1;
        } else {
            words[n++] = p;
            while (*p && !isspace((unsigned char)*p))
                p++;
        }
        if (*p)
            *p++ = '\0';
    }
    return n;
}

static int parse_int(const char *s, long low, long high, long *out)
{
    char *end;

    *out = strtol(s, &end, 10);
    return end != s && *end == '\0' && *out >= low && *out <= high ? 0 : -1;
}

/* Amounts are kept as whole numbers of the unit's smallest part. */
static int parse_amount(const char *s, int places, long long *out)
{
    int negative = *s == '-', digits = 0, decimals = -1;
    long long v = 0;

    for (s += negative; *s; s++) {
        if (*s == '.' && decimals < 0) {
            decimals = 0;
        } else if (isdigit((unsigned char)*s) && decimals < places && v < MAX_AMOUNT) {
            v = v * 10 + (*s - '0');
            digits++;
            decimals += decimals >= 0;
        } else if (*s != '_') {
            return -1;
        }
    }
    for (int i = decimals < 0 ? 0 : decimals; i < places && v <= MAX_AMOUNT; i++)
        v *= 10;
    if (digits == 0 || v > MAX_AMOUNT)
        return -1;
    *out = negative ? -v : v;
    return 0;
}

static struct unit *find_unit(struct book *b, const char *code)
{
    for (int i = 0; i < b->nunits; i++)
        if (strcmp(b->units[i].code, code) == 0)
            return &b->units[i];
    return NULL;
}

static struct account *find_account(struct book *b, const char *name)
{
    for (struct account *a = b->accounts; a; a = a->next)
        if (strcmp(a->name, name) == 0)
            return a;
    for (struct alias *al = b->aliases; al; al = al->next) {
        if (strcmp(al->name, name) == 0) {
            al->account->uses++;
            return al->account;
        }
    }
    return NULL;
}

static void free_entry(struct entry *e)
{
    if (!e)
        return;
    free(e->title);
    free(e->postings);
    free(e);
}

static void post(struct entry *e, int times)
{
    for (int i = 0; i < e->count; i++) {
        struct account *a = e->postings[i].account;
        unsigned long long change = (unsigned long long)(e->postings[i].amount * times);
        a->balance = (long long)((unsigned long long)a->balance + change);
    }
}

static int add_posting(struct book *b, struct entry *e, struct account *a, long long amount)
{
    if (e->count == MAX_POSTINGS)
        return complain(b, "too many postings");
    if (e->count > 0 && e->postings[0].account->unit != a->unit)
        return complain(b, "%s is kept in another unit", a->name);
    if (e->count > e->capacity || !e->postings) {
        int capacity = e->capacity ? e->capacity * 2 : 6;
        struct posting *grown = realloc(e->postings, (size_t)capacity * sizeof *grown);
        if (!grown)
            return complain(b, "out of memory");
        e->postings = grown;
        e->capacity = capacity;
    }
    e->postings[e->count].account = a;
    e->postings[e->count].amount = amount;
    e->count++;
    return 0;
}

static void finish_entry(struct book *b)
{
    struct entry *e = b->current;
    long long sum = 0;

    if (!e)
        return;
    b->current = NULL;
    for (int i = 0; i < e->count; i++)
        sum += e->postings[i].amount;
    if (e->open_slot >= 0) {
        e->postings[e->open_slot].amount = -sum;
    } else if (sum != 0 || e->count == 0) {
        complain(b, "entry \"%s\" does not balance", e->title);
        free_entry(e);
        return;
    }
    post(e, 1);
    entries_by_quarter[e->month / 3]++;
    free_entry(b->last);
    b->last = e;
    b->last_times = 1;
}

static int cmd_unit(struct book *b, int n, char **w)
{
    long places = 2;

    if (n > 2 && parse_int(w[2], 0, MAX_PLACES, &places) != 0)
        return complain(b, "bad number of places");
    if (b->nunits == MAX_UNITS || strlen(w[1]) >= sizeof b->units[0].code || find_unit(b, w[1]))
        return complain(b, "cannot add unit %s", w[1]);

    struct unit *u = &b->units[b->nunits++];
    strcpy(u->code, w[1]);
    u->places = (int)places;
    u->num = u->den = 1;
    return 0;
}

static int cmd_rate(struct book *b, int n, char **w)
{
    struct unit *u = find_unit(b, w[1]);
    long num, den;

    (void)n;
    if (!u)
        return complain(b, "unknown unit %s", w[1]);
    if (strlen(w[2]) > 15 || sscanf(w[2], "%ld/%ld", &num, &den) < 1)
        return complain(b, "bad rate");
    if (num < 1 || num > 1000000 || den < 1 || den > 1000000)
        return complain(b, "rate out of range");
    u->num = num;
    u->den = den;
    return 0;
}

static int cmd_open(struct book *b, int n, char **w)
{
    const struct unit *u = n > 2 ? find_unit(b, w[2]) : b->nunits ? &b->units[0] : NULL;

    if (!u)
        return complain(b, "no such unit for %s", w[1]);
    if (b->naccounts == MAX_ACCOUNTS)
        return complain(b, "too many accounts");

    struct account **link = &b->accounts;
    while (*link && strcmp((*link)->name, w[1]) < 0)
        link = &(*link)->next;
    if (*link && strcmp((*link)->name, w[1]) == 0)
        return complain(b, "%s is already open", w[1]);

    struct account *a = calloc(1, sizeof *a);
    if (!a || !(a->name = strdup(w[1]))) {
        free(a);
        return complain(b, "out of memory");
    }
    a->unit = u;
    a->next = *link;
    *link = a;
    b->naccounts++;
    return 0;
}

static int cmd_close(struct book *b, int n, char **w)
{
    struct account *a = find_account(b, w[1]);
    struct account **link = &b->accounts;

    (void)n;
    if (!a)
        return complain(b, "unknown account %s", w[1]);
    if (a->balance != 0)
        return complain(b, "%s is not empty", a->name);

    /* The last entry may mention the account, so it can no longer be undone. */
    free_entry(b->last);
    b->last = NULL;

    while (*link != a)
        link = &(*link)->next;
    *link = a->next;
    b->naccounts--;
    free(a->name);
    free(a);
    return 0;
}

static int cmd_alias(struct book *b, int n, char **w)
{
    struct account *a = find_account(b, w[2]);

    (void)n;
    if (!a)
        return complain(b, "unknown account %s", w[2]);
    struct alias *al = malloc(sizeof *al);
    if (!al || !(al->name = strdup(w[1]))) {
        free(al);
        return complain(b, "out of memory");
    }
    al->account = a;
    al->next = b->aliases;
    b->aliases = al;
    return 0;
}

static char *make_title(int n, char **w)
{
    char title[128];

    snprintf(title, 64, "%s", n > 2 ? w[2] : "(untitled)");
    for (int i = 3; i < n; i++) {
        if (w[i][0] != '+' || strlen(w[i]) > 20)
            continue;
        strcat(title, " [");
        strcat(title, w[i] + 1);
        strcat(title, "]");
    }
    return strdup(title);
}

static int cmd_on(struct book *b, int n, char **w)
{
    unsigned year, month, day;

    if (sscanf(w[1], "%4u-%2u-%2u", &year, &month, &day) != 3 || month - 1 > 11 || day - 1 > 30)
        return complain(b, "bad date %s", w[1]);

    struct entry *e = calloc(1, sizeof *e);
    if (!e || !(e->title = make_title(n, w))) {
        free(e);
        return complain(b, "out of memory");
    }
    e->month = (int)month;
    e->open_slot = -1;
    b->current = e;
    return 0;
}

static int posting_line(struct book *b, int n, char **w)
{
    struct entry *e = b->current;
    long long amount = 0;

    if (!e)
        return complain(b, "posting outside an entry");
    struct account *a = find_account(b, w[0]);
    if (!a)
        return complain(b, "unknown account %s", w[0]);
    if (n > 1 && parse_amount(w[1], a->unit->places, &amount) != 0)
        return complain(b, "bad amount %s", w[1]);
    if (n == 1 && e->open_slot >= 0)
        return complain(b, "only one amount may be left out");
    if (add_posting(b, e, a, amount) != 0)
        return -1;
    if (n == 1)
        e->open_slot = e->count - 1;
    return 0;
}

static int cmd_split(struct book *b, int n, char **w)
{
    struct posting shares[MAX_WORDS];
    struct entry e = { .postings = shares };
    struct account *payer = find_account(b, w[2]);
    long long amount, given = 0;
    long total = 0;

    if (!payer || parse_amount(w[1], payer->unit->places, &amount) != 0)
        return complain(b, "bad split");
    for (int i = 3; i < n; i++) {
        char *equals = strchr(w[i], '=');
        long weight = 1;
        if (equals) {
            *equals = '\0';
            if (parse_int(equals + 1, 0, 1000, &weight) != 0)
                return complain(b, "bad weight for %s", w[i]);
        }
        struct account *a = find_account(b, w[i]);
        if (!a || a->unit != payer->unit)
            return complain(b, "%s cannot take a share", w[i]);
        shares[e.count++] = (struct posting){ a, weight };
        total += weight;
    }
    for (int i = 0; i < e.count; i++) {
        shares[i].amount = amount * shares[i].amount / total;
        given += shares[i].amount;
    }
    shares[e.count++] = (struct posting){ payer, -given };
    post(&e, 1);
    return 0;
}

static int cmd_again(struct book *b, int n, char **w)
{
    long times = 1;

    if (!b->last)
        return complain(b, "nothing to repeat");
    if ((n > 1 && parse_int(w[1], 1, 1000, &times) != 0) || b->last_times + times > 10000)
        return complain(b, "bad repeat count");
    post(b->last, (int)times);
    b->last_times += (int)times;
    return 0;
}

static int cmd_undo(struct book *b, int n, char **w)
{
    (void)n;
    (void)w;
    if (b->last_times == 0)
        return complain(b, "nothing to undo");
    printf("undoing \"%s\"\n", b->last->title);
    post(b->last, -b->last_times);
    free_entry(b->last);
    b->last = NULL;
    b->last_times = 0;
    return 0;
}

static double in_units(const struct account *a)
{
    double v = (double)a->balance;

    for (int i = 0; i < a->unit->places; i++)
        v /= 10;
    return v;
}

/* Print one account, indented by its depth, with only its last segment. */
static void print_account(const struct account *a)
{
    static const char dots[] = ". . . . . . . . ";
    char margin[MAX_LINE * 2];
    const char *leaf = a->name;
    size_t depth = 0;

    for (const char *p = a->name; *p; p++) {
        if (*p == ':') {
            leaf = p + 1;
            depth++;
        }
    }
    memcpy(margin, dots, depth * 2);
    margin[depth * 2] = '\0';
    printf("%16.*f %-7s %s%s\n", a->unit->places, in_units(a), a->unit->code, margin, leaf);
}

static int cmd_report(struct book *b, int n, char **w)
{
    const char *prefix = n > 1 ? w[1] : "";
    double worth = 0;

    for (const struct account *a = b->accounts; a; a = a->next) {
        if (strncmp(a->name, prefix, strlen(prefix)) != 0)
            continue;
        print_account(a);
        worth += in_units(a) * (double)a->unit->num / (double)a->unit->den;
    }
    if (b->nunits > 0)
        printf("%16.*f %-7s in all\n", b->units[0].places, worth, b->units[0].code);
    for (int q = 0; q < 4; q++)
        if (entries_by_quarter[q] > 0)
            printf("quarter %d: %u entered\n", q + 1, entries_by_quarter[q]);
    return 0;
}

static const struct command {
    const char *name;
    int min_words;
    int (*run)(struct book *, int, char **);
} commands[] = {
    { "unit", 2, cmd_unit },   { "rate", 3, cmd_rate },   { "open", 2, cmd_open },
    { "close", 2, cmd_close }, { "alias", 3, cmd_alias }, { "on", 2, cmd_on },
    { "split", 4, cmd_split }, { "again", 1, cmd_again }, { "undo", 1, cmd_undo },
    { "report", 1, cmd_report },
};

static int handle_line(struct book *b, char *line)
{
    char *words[MAX_WORDS];
    int indented = line[0] == ' ' || line[0] == '\t';
    int n = split_words(line, words);

    if (n <= 0)
        return n < 0 ? complain(b, "cannot make sense of the line") : 0;
    if (indented)
        return posting_line(b, n, words);

    finish_entry(b);
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (strcmp(commands[i].name, words[0]) != 0)
            continue;
        if (n < commands[i].min_words)
            return complain(b, "%s needs more arguments", words[0]);
        return commands[i].run(b, n, words);
    }
    return complain(b, "unknown command %s", words[0]);
}

static void free_book(struct book *b)
{
    while (b->accounts) {
        struct account *a = b->accounts;
        b->accounts = a->next;
        free(a->name);
        free(a);
    }
    while (b->aliases) {
        struct alias *al = b->aliases;
        b->aliases = al->next;
        free(al->name);
        free(al);
    }
    free_entry(b->last);
}

int main(void)
{
    struct book book = { 0 };
    char *line = NULL;
    size_t capacity = 0;
    ssize_t len;

    memset(entries_by_quarter, 0, sizeof entries_by_quarter);
    while ((len = getline(&line, &capacity, stdin)) != -1) {
        book.line++;
        if (len >= MAX_LINE)
            complain(&book, "line too long");
        else
            handle_line(&book, line);
    }
    free(line);
    finish_entry(&book);
    cmd_report(&book, 0, NULL);
    free_book(&book);
    return book.errors ? 1 : 0;
}
