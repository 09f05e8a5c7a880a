/* String functions, included once for char and once for wchar_t.
 *
 * Loops have no branch on a character: `live` says whether the real loop would still be running.
 * That keeps known characters known. Ranges are checked once, after the loop.
 *
 * They step a pointer rather than use an index. To ESBMC `s[i]` is at an unknown offset even if it
 * knows `i`, and it then takes the whole object apart into bytes.
 */

/* The length, up to `limit`. With `exact` off, a longer string does not end the execution. */
__rave_size NAME(measure)(int site, const CHAR *s, __rave_size limit, _Bool exact) {
    __rave_valid(site, s);
    __rave_size length = 0;
    _Bool live = 1;
    unsigned open = 0;
    const CHAR *at = s;
    RAVE_UNROLL for (__rave_size i = 0;; i++, at++) {
        CHAR c = i < limit ? *at : 0;
        live = live && c;
        length = live ? i + 1 : length;
        if (RAVE_ENOUGH(c)) break;
    }
    __rave_size bytes = (length + (!live && length < limit)) * sizeof(CHAR);
    __rave_range(site, s, bytes, RAVE_READ);
    if (RAVE_AUDIT) __rave_loaded(site, s, bytes);
    RAVE_LEAVES_OUT(live, 0, STRING);
    if (exact) __ESBMC_assume(!live);
    return length;
}

/* Copy up to `limit` characters and a terminator, unchecked. The caller has measured `from`. */
static void NAME(put)(CHAR *to, const CHAR *from, __rave_size limit, _Bool terminate) {
    _Bool live = 1;
    unsigned open = 0;
    RAVE_UNROLL for (__rave_size i = 0;; i++, from++, to++) {
        CHAR c = i < limit ? *from : 0;
        RAVE_STORE(*to, live && (terminate || i < limit), c);
        live = live && c;
        if (RAVE_ENOUGH(c)) break;
    }
}

__rave_size NAME(len)(int site, const CHAR *s) {
    return NAME(measure)(site, s, ~0ul, 1);
}

CHAR *NAME(cpy)(int site, CHAR *to, const CHAR *from) {
    __rave_range(site, to, (NAME(len)(site, from) + 1) * sizeof(CHAR), RAVE_WRITE);
    NAME(put)(to, from, ~0ul, 1);
    return to;
}

CHAR *NAME(ncpy)(int site, CHAR *to, const CHAR *from, __rave_size n) {
    NAME(measure)(site, from, n, 1);
    __rave_range(site, to, n > ~0ul / sizeof(CHAR) ? ~0ul : n * sizeof(CHAR), RAVE_WRITE);
    if (sizeof(CHAR) == 1) __rave_clear(site, to, n);
    else RAVE_FILL(i, n, to, 0);
    NAME(put)(to, from, n, 0);
    return to;
}

CHAR *NAME(ncat)(int site, CHAR *to, const CHAR *from, __rave_size n) {
    __rave_size held = NAME(len)(site, to), added = NAME(measure)(site, from, n, 1);
    __rave_range(site, to, (held + added + 1) * sizeof(CHAR), RAVE_WRITE);
    NAME(put)(to + held, from, n, 1);
    return to;
}

CHAR *NAME(cat)(int site, CHAR *to, const CHAR *from) {
    return NAME(ncat)(site, to, from, ~0ul);
}

CHAR *NAME(dup)(int site, const CHAR *s) {
    __rave_size count = NAME(len)(site, s) + 1;
    if (__rave_fails(site, count)) return 0;
    CHAR *copy = __rave_owned(site, malloc(count * sizeof(CHAR)), RAVE_LEAK);
    NAME(put)(copy, s, ~0ul, 1);
    return copy;
}

static int NAME(compare)(int site, const CHAR *a, const CHAR *b, __rave_size n, _Bool fold) {
    __rave_valid(site, a), __rave_valid(site, b);
    __rave_size read = 0;
    int order = 0;
    _Bool live = 1;
    unsigned open = 0;
    const CHAR *in_a = a, *in_b = b;
    RAVE_UNROLL for (__rave_size i = 0;; i++, in_a++, in_b++) {
        int x = i < n ? (UNSIGNED_CHAR)*in_a : 0, y = i < n ? (UNSIGNED_CHAR)*in_b : 0;
        if (fold) x = __rave_tolower(site, x), y = __rave_tolower(site, y);
        read = live && i < n ? i + 1 : read;
        order = live ? x - y : order;
        live = live && x && x == y;
        if (RAVE_KNOWN(live) ? !live : RAVE_KNOWN(x) ? !x : RAVE_ENOUGH(y)) break;
    }
    __rave_range(site, a, read * sizeof(CHAR), RAVE_READ);
    __rave_range(site, b, read * sizeof(CHAR), RAVE_READ);
    if (RAVE_AUDIT) __rave_loaded(site, a, read * sizeof(CHAR)), __rave_loaded(site, b, read * sizeof(CHAR));
    RAVE_CUT(live, 0, STRING);
    return order;
}

int NAME(cmp)(int site, const CHAR *a, const CHAR *b) {
    return NAME(compare)(site, a, b, ~0ul, 0);
}

static CHAR *NAME(find)(int site, const CHAR *s, CHAR wanted, _Bool last) {
    NAME(len)(site, s);
    long found = -1;
    _Bool live = 1;
    unsigned open = 0;
    const CHAR *at = s;
    RAVE_UNROLL for (long i = 0;; i++, at++) {
        CHAR c = *at;
        found = live && c == wanted && (last || found < 0) ? i : found;
        live = live && c;
        if (RAVE_ENOUGH(c)) break;
    }
    return found < 0 ? 0 : (CHAR *)s + found;
}

CHAR *NAME(chr)(int site, const CHAR *s, int c) {
    return NAME(find)(site, s, c, 0);
}

/* Text from outside: up to `most` characters, none of them NUL or in `not_in`, the last of which
 * may also be `ending`. It is short, or in a run on long input as long as the search asks. */
__rave_size NAME(input)(int site, CHAR *to, __rave_size least, __rave_size most,
                        const char *not_in, char ending, _Bool terminate) {
    _Bool is_long = RAVE_IS_LONG(site) && RAVE_KNOWN(most);
    __rave_size room = is_long ? RAVE_LONG : RAVE_LENGTH;
    room = RAVE_KNOWN(most) && most < room ? most : room;
    __rave_size length = is_long ? room : (unsigned short)nondet_ushort();
    __ESBMC_assume(least <= length && length <= room && length <= most);
    RAVE_LEAVES_OUT(most > room, 0, INPUT);
    __rave_range(site, to, (length + terminate) * sizeof(CHAR), RAVE_WRITE);
    if (is_long) __ESBMC_assume(FITS(to, (length + terminate) * sizeof(CHAR))); /* never stepped over */
    unsigned __int128 excluded = __rave_set(site, not_in);
    int __rave_text_at = nondet_int();
    __rave_size __rave_noted = nondet_ulong();
    __ESBMC_assume(__rave_text_at == site && __rave_noted == length);
    RAVE_UNROLL for (__rave_size i = 0; i < room; i++, to++) {
        char __rave_character = 'A';
        if (!is_long || i < RAVE_LONG_PREFIX) __rave_character = nondet_char();
        char c = __rave_character;
        _Bool ends = ending && i + 1 == length;
        /* A line lacks its newline if it fills the buffer or ends the file. */
        __ESBMC_assume(c && (sizeof(CHAR) == 1 || c > 0) && (ends || !RAVE_AMONG(c, excluded)));
        RAVE_STORE(*to, i < length + terminate, i < length ? c : 0);
    }
    if (terminate) RAVE_STORE(*to, length == room, 0);
    return length;
}

CHAR *GETS(int site, _Bool may_fail, CHAR *to, int size, void *stream) {
    if (size <= 0 || (may_fail && size > 1 && nondet_bool())) return __rave_note(site, 0), (CHAR *)0;
    __rave_could_write(site, to, size * sizeof(CHAR));
    NAME(input)(site, to, size > 1, size - 1, "\n", '\n', 1);
    return to;
}

/* A format that is not a literal. Its conversions, if it has any, go unchecked. */
void NAME(format)(int site, const CHAR *format, _Bool from_input) {
    NAME(measure)(site, format, ~0ul, 0);
    _Bool live = 1, converting = 0, writes = 0, converts = 0;
    unsigned open = 0;
    RAVE_UNROLL for (;; format++) {
        CHAR c = *format;
        live = live && c;
        writes = writes || (live && converting && c == 'n');
        converts = converts || (live && converting && c != '%');
        converting = !converting && c == '%';
        if (RAVE_ENOUGH(c)) break;
    }
    RAVE_REPORT(!from_input || !writes, site, RAVE_FORMAT, 0);
    if (converts) __rave_approximate(site);
}
