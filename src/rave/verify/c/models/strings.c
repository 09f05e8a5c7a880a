/* Models of <string.h>, <ctype.h> and number parsing, in the "C" locale. */
#include "rave.h"

/* The characters of a string as bits, for RAVE_AMONG. Only sets within ASCII are followed. */
unsigned __int128 __rave_set(int site, const char *members) {
    unsigned __int128 set = 0;
    _Bool live = 1, is_ascii = 1;
    unsigned open = 0;
    RAVE_UNROLL for (;; members++) {
        char c = *members;
        live = live && c;
        is_ascii = is_ascii && !(live && c < 0);
        set |= (unsigned __int128)live << (c & 127);
        if (RAVE_ENOUGH(c)) break;
    }
    if (!is_ascii) __rave_give_up(site);
    return set;
}

#define CHAR char
#define UNSIGNED_CHAR unsigned char
#define NAME(x) __rave_str##x
#define GETS __rave_fgets
#include "text.inc"
#undef CHAR
#undef UNSIGNED_CHAR
#undef NAME
#undef GETS

#define CHAR __rave_wide
#define UNSIGNED_CHAR __rave_wide
#define NAME(x) __rave_wcs##x
#define GETS __rave_fgetws
#include "text.inc"

__rave_size __rave_strnlen(int site, const char *s, __rave_size n) {
    return __rave_strmeasure(site, s, n, 1);
}

int __rave_strncmp(int site, const char *a, const char *b, __rave_size n) {
    return __rave_strcompare(site, a, b, n, 0);
}

int __rave_strcasecmp(int site, const char *a, const char *b) {
    return __rave_strcompare(site, a, b, ~0ul, 1);
}

int __rave_strncasecmp(int site, const char *a, const char *b, __rave_size n) {
    return __rave_strcompare(site, a, b, n, 1);
}

char *__rave_strrchr(int site, const char *s, int c) {
    return __rave_strfind(site, s, c, 1);
}

__rave_size __rave_span(int site, const char *s, const char *set, _Bool members) {
    __rave_valid(site, s);
    __rave_strlen(site, set);
    unsigned __int128 bits = __rave_set(site, set);
    __rave_size length = 0;
    _Bool live = 1;
    unsigned open = 0;
    const char *at = s;
    RAVE_UNROLL for (__rave_size i = 0;; i++, at++) {
        char c = *at;
        _Bool member = RAVE_AMONG(c, bits);
        live = live && c && member == members;
        length = live ? i + 1 : length;
        if (RAVE_KNOWN(live) ? !live : RAVE_ENOUGH(c)) break;
    }
    __rave_range(site, s, length + !live, RAVE_READ);
    if (RAVE_AUDIT) __rave_loaded(site, s, length + !live);
    RAVE_CUT(live, 0, STRING);
    return length;
}

__rave_size __rave_strspn(int site, const char *s, const char *set) {
    return __rave_span(site, s, set, 1);
}

__rave_size __rave_strcspn(int site, const char *s, const char *set) {
    return __rave_span(site, s, set, 0);
}

char *__rave_strpbrk(int site, const char *s, const char *set) {
    s += __rave_span(site, s, set, 0);
    return *s ? (char *)s : 0;
}

/* Where `part` first occurs in `s`, or -1. Both have been measured. */
long __rave_search(const char *s, const char *part) {
    long found = -1;
    _Bool live = 1;
    unsigned open = 0;
    RAVE_UNROLL for (long i = 0;; i++, s++) {
        _Bool matches = live, comparing = 1;
        unsigned inner = 0;
        RAVE_UNROLL for (const char *at = s, *in_part = part;; at++, in_part++) {
            char wanted = *in_part;
            comparing = comparing && wanted;
            matches = matches && (!comparing || *at == wanted);
            if (RAVE_KNOWN(matches) && !matches) break;
            if (RAVE_KNOWN(wanted) ? !wanted : ++inner > RAVE_ELEMENTS) break;
        }
        found = matches && found < 0 ? i : found;
        char c = *s;
        live = live && c;
        if (RAVE_ENOUGH(c)) break;
    }
    return found;
}

char *__rave_strstr(int site, const char *s, const char *part) {
    __rave_strlen(site, s), __rave_strlen(site, part);
    long found = __rave_search(s, part);
    return found < 0 ? 0 : (char *)s + found;
}

char *__rave_strtok_r(int site, char *s, const char *separators, char **rest) {
    if (__ESBMC_same_object(s, 0)) s = *rest;
    s += __rave_span(site, s, separators, 1);
    char *end = s + __rave_span(site, s, separators, 0);
    *rest = end + (*end != 0);
    __rave_stored(rest, sizeof *rest);
    char *token = *s ? s : 0;
    *end = 0;
    return token;
}

char *__rave_strtok(int site, char *s, const char *separators) {
    static char *rest;
    return __rave_strtok_r(site, s, separators, &rest);
}

/* Memory as bytes */

/* ESBMC's own memset falls back on this when it cannot set an object at once. */
void *__memset_impl(void *to, int value, __rave_size bytes) {
    RAVE_FILL(i, bytes, (char *)to, value);
    return to;
}

void __rave_clear(int site, void *to, __rave_size bytes) {
    if (RAVE_REPORTED(site) && !FITS(to, bytes)) return;
    /* To ESBMC it is one step, however long it takes. */
    if (RAVE_STEPS && RAVE_KNOWN(bytes) && bytes > RAVE_LARGEST) __rave_give_up(site);
    __ESBMC_memset(to, 0, bytes);
}

void *__rave_memset(int site, void *to, int value, __rave_size bytes) {
    __rave_range(site, to, bytes, RAVE_WRITE);
    if (RAVE_KNOWN(value) && !value) __rave_clear(site, to, bytes);
    else __memset_impl(to, value, bytes);
    return to;
}

__rave_wide *__rave_wmemset(int site, __rave_wide *to, __rave_wide value, __rave_size count) {
    __rave_range(site, to, count * sizeof *to, RAVE_WRITE);
    RAVE_FILL(i, count, to, value);
    return to;
}

int __rave_memcmp(int site, const void *a, const void *b, __rave_size bytes) {
    __rave_range(site, a, bytes, RAVE_READ), __rave_range(site, b, bytes, RAVE_READ);
    const unsigned char *x = a, *y = b;
    int order = 0;
    RAVE_UP_TO(i, bytes, live, (order = live && !order ? *x - *y : order, x++, y++));
    return order;
}

void *__rave_memchr(int site, const void *s, int wanted, __rave_size bytes) {
    long found = -1;
    const char *at = s;
    RAVE_UP_TO(i, bytes, live, (found = live && found < 0 && *at == (char)wanted ? i : found, at++));
    __rave_range(site, s, found < 0 ? bytes : found + 1, RAVE_READ);
    return found < 0 ? 0 : (char *)s + found;
}

/* Characters. The results are glibc's masks, in case a program compares them with 1. */

#define IN(c, first, last) ((c) >= (first) && (c) <= (last))
#define ALPHA(c) (IN(c, 'a', 'z') || IN(c, 'A', 'Z'))
#define DIGIT(c) IN(c, '0', '9')
#define SPACE(c) ((c) == ' ' || IN(c, '\t', '\r'))

int __rave_isupper(int site, int c) { return IN(c, 'A', 'Z') ? 256 : 0; }
int __rave_islower(int site, int c) { return IN(c, 'a', 'z') ? 512 : 0; }
int __rave_isalpha(int site, int c) { return ALPHA(c) ? 1024 : 0; }
int __rave_isdigit(int site, int c) { return DIGIT(c) ? 2048 : 0; }
int __rave_isxdigit(int site, int c) { return DIGIT(c) || IN(c, 'a', 'f') || IN(c, 'A', 'F') ? 4096 : 0; }
int __rave_isspace(int site, int c) { return SPACE(c) ? 8192 : 0; }
int __rave_isprint(int site, int c) { return IN(c, ' ', '~') ? 16384 : 0; }
int __rave_isgraph(int site, int c) { return IN(c, '!', '~') ? 32768 : 0; }
int __rave_isblank(int site, int c) { return c == ' ' || c == '\t'; }
int __rave_iscntrl(int site, int c) { return IN(c, 0, 31) || c == 127 ? 2 : 0; }
int __rave_ispunct(int site, int c) { return IN(c, '!', '~') && !ALPHA(c) && !DIGIT(c) ? 4 : 0; }
int __rave_isalnum(int site, int c) { return ALPHA(c) || DIGIT(c) ? 8 : 0; }
int __rave_toupper(int site, int c) { return IN(c, 'a', 'z') ? c - 32 : IN(c, -128, -2) ? c + 256 : c; }
int __rave_tolower(int site, int c) { return IN(c, 'A', 'Z') ? c + 32 : IN(c, -128, -2) ? c + 256 : c; }

/* Numbers */

/* Numerals that might overflow a long, or have a base prefix, are not followed. */
long __rave_strtol(int site, const char *s, char **end, int base) {
    __rave_valid(site, s);
    int radix = base ? base : 10;
    unsigned long value = 0;
    unsigned short digits = 0, length = 0, read = 0;
    _Bool live = 1, started = 0, negative = 0, prefixed = 0;
    unsigned open = 0;
    const char *at = s;
    RAVE_UNROLL for (unsigned short i = 0;; i++, at++) {
        char c = *at;
        unsigned char digit = DIGIT(c) ? c - '0' : radix > 10 && ALPHA(c) ? (c | 32) - 'a' + 10 : 99;
        _Bool is_digit = live && digit < radix, is_sign = live && !started && (c == '-' || c == '+');
        read = live ? i + 1 : read;
        prefixed = prefixed || (base != 10 && live && digits == 1 && !value && (is_digit ? !base : (c | 32) == 'x'));
        negative = negative || (is_sign && c == '-');
        value = is_digit ? RAVE_TIMES(value, radix) + digit : value;
        digits += is_digit;
        length = is_digit ? i + 1 : length;
        live = is_digit || is_sign || (live && !started && SPACE(c));
        started = started || is_digit || is_sign;
        if (RAVE_KNOWN(live) ? !live : RAVE_ENOUGH(c)) break;
    }
    __rave_range(site, s, read, RAVE_READ);
    if (RAVE_AUDIT) __rave_loaded(site, s, read);
    RAVE_CUT(live, 0, STRING);
    if (prefixed || digits > (radix <= 10 ? 18 : radix <= 16 ? 15 : 12)) __rave_give_up(site);
    if (!__ESBMC_same_object(end, 0)) *end = (char *)s + length;
    return negative ? -value : value;
}

unsigned long __rave_strtoul(int site, const char *s, char **end, int base) {
    return __rave_strtol(site, s, end, base);
}

int __rave_atoi(int site, const char *s) { return __rave_strtol(site, s, 0, 10); }
long __rave_atol(int site, const char *s) { return __rave_strtol(site, s, 0, 10); }
long __rave_atoll(int site, const char *s) { return __rave_strtol(site, s, 0, 10); }

/* Only whole numbers, and text that is plainly no number, are followed. */
double __rave_strtod(int site, const char *s, char **end) {
    char *after;
    long whole = __rave_strtol(site, s, &after, 10);
    char next = *after | 32;
    if (next == '.' || next == 'e' || next == 'x' || (after == s && (next == 'i' || next == 'n' || next == '-' || next == '+' || SPACE(*s))))
        __rave_give_up(site);
    if (!__ESBMC_same_object(end, 0)) *end = after;
    return whole;
}

double __rave_atof(int site, const char *s) { return __rave_strtod(site, s, 0); }

int __rave_abs(int site, int x) {
    RAVE_REQUIRE(x != -__INT_MAX__ - 1, site, RAVE_OVERFLOW, 0);
    return x < 0 ? -x : x;
}

long __rave_labs(int site, long x) {
    RAVE_REQUIRE(x != -__LONG_MAX__ - 1, site, RAVE_OVERFLOW, 0);
    return x < 0 ? -x : x;
}

unsigned short __rave_htons(int site, unsigned short x) { return x << 8 | x >> 8; }
unsigned short __rave_ntohs(int site, unsigned short x) { return __rave_htons(site, x); }

unsigned __rave_htonl(int site, unsigned x) {
    return (unsigned)__rave_htons(site, x) << 16 | __rave_htons(site, x >> 16);
}

unsigned __rave_ntohl(int site, unsigned x) { return __rave_htonl(site, x); }
