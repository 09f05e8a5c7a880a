/* Models of input, output and the clock. */
#include "rave.h"

#define SPACES " \t\n\v\f\r"

char __rave_streams[3];
char *__rave_environment[RAVE_VARIABLES + 1];
unsigned long __rave_callers[RAVE_POINTERS + 1];

/* A string that the program is given: an argument, or a variable of the environment. */
char *__rave_given(int site) {
    char *text = malloc((RAVE_IS_LONG(site) ? RAVE_LONG : RAVE_LENGTH) + RAVE_SPARE + 1);
    __rave_strinput(site, text, 0, ~0ul, "", 0, 1);
    return text;
}

char *__rave_getenv(int site, int variable) {
    if (!__rave_environment[variable]) __rave_failed(site);
    return __rave_environment[variable];
}

/* scanf's %s and %[^...], and gets. A width of 0 is no limit. */
void __rave_word(int site, char *to, __rave_size width, const char *not_in) {
    if (!width) RAVE_REPORT(RAVE_IS_CALLERS(__ESBMC_POINTER_OBJECT(to)), site, RAVE_UNLIMITED_INPUT, 0);
    else __rave_could_write(site, to, width + 1);
    __rave_strinput(site, to, 1, width ? width : ~0ul, not_in, 0, 1);
}

char *__rave_gets(int site, _Bool may_fail, char *to) {
    if (may_fail && nondet_bool()) return 0;
    __rave_word(site, to, 0, "\n");
    return to;
}

/* Only a call that has to allocate its buffer is followed. */
long __rave_getline(int site, _Bool may_fail, char **line, __rave_size *size, void *stream) {
    __rave_size room = RAVE_IS_LONG(site) ? RAVE_LONG + 1 : 120;
    if (!*line) *line = __rave_owned(site, malloc(room), RAVE_LEAK), *size = room, __rave_stored(size, sizeof room);
    else if (*size < room) __rave_give_up(site);
    if (may_fail && nondet_bool()) return __rave_note(site, -1);
    return __rave_strinput(site, *line, 1, ~0ul, "\n", '\n', 1);
}

/* read, recv and fread into bytes. A call whose result is ignored gets at least one. */
long __rave_receive(int site, _Bool may_fail, void *to, __rave_size bytes) {
    if (!bytes) return 0;
    if (may_fail && nondet_bool()) return __rave_status(site, -1, 0);
    __rave_could_write(site, to, bytes);
    return __rave_strinput(site, to, 1, bytes, "", 0, 0);
}

int __rave_getchar(int site, ...) {
    return __rave_any(site, -1, 255);
}

void *__rave_open_stream(int site, ...) {
    if (nondet_bool()) return set_errno(), __rave_failed(site);
    return __rave_owned(site, malloc(1), RAVE_STREAM_LEAK);
}

int __rave_close_stream(int site, void *stream) {
    RAVE_REQUIRE(!__ESBMC_same_object(stream, 0), site, RAVE_NULL, failed_at);
    if (!__ESBMC_same_object(stream, __rave_streams)) __rave_release(site, stream);
    return 0;
}

__rave_size __rave_fwrite(int site, const void *from, __rave_size size, __rave_size count, void *stream) {
    __rave_range(site, from, size * count, RAVE_READ);
    return size ? count : 0;
}

long __rave_write(int site, int descriptor, const void *from, __rave_size bytes, ...) {
    __rave_range(site, from, bytes, RAVE_READ);
    return descriptor < 0 || nondet_bool() ? (set_errno(), -1) : bytes;
}

/* Clocks never run backwards, and no program runs for more than a day. */
long __rave_time(int site, long *also) {
    static long now, started;
    if (!started) now = started = __rave_any(site, 1700000000, 2000000000);
    else now = __rave_any(site, now, started + 86400);
    if (!__ESBMC_same_object(also, 0)) *also = now, __rave_stored(also, sizeof now);
    return now;
}

long __rave_clock(int site) {
    static long now = 1;
    return now = __rave_any(site, now + 1, 2000000000);
}

/* sprintf and snprintf, a piece of the format at a time */

static char *output;
static __rave_size room, written;

static void put(char c, _Bool live) {
    char *at = output + written;
    RAVE_STORE(*at, live && written + 1 < room, c);
    written += live;
}

static void pad(char c, __rave_size width, __rave_size length) {
    RAVE_UNROLL for (__rave_size i = 0; i < width; i++) put(c, i >= length);
}

void __rave_print_open(int site, char *to, __rave_size size) {
    output = to, room = size, written = 0;
    if (size) __rave_valid(site, to);
}

void __rave_print_text(int site, const char *s, __rave_size precision, int width) {
    __rave_size length = __rave_strmeasure(site, s, precision, 1);
    if (width > 0) pad(' ', width, length);
    __rave_size start = written;
    unsigned open = 0;
    char *at = output + start;
    RAVE_UNROLL for (__rave_size i = 0;; i++, s++, at++) {
        char c = i < precision ? *s : 0;
        if (RAVE_KNOWN(c) && !c) break;
        RAVE_STORE(*at, i < length && start + i + 1 < room, c);
        if (RAVE_ENOUGH(c)) break;
    }
    written = start + length;
    if (width < 0) pad(' ', -width, length);
}

void __rave_print_character(char c, int width) {
    if (width > 0) pad(' ', width, 1);
    put(c, 1);
    if (width < 0) pad(' ', -width, 1);
}

/* The digits of an unknown number are chosen and then tied to it, which spares the divisions. */
void __rave_print_number(unsigned long magnitude, _Bool negative, int most_digits, int radix,
                         char ten, int width, _Bool zeros) {
    unsigned char digits[20];
    unsigned long rest = magnitude;
    unsigned __int128 total = 0;
    unsigned char count = 1;
    RAVE_UNROLL for (int i = 0; i < most_digits; i++) {
        _Bool known = RAVE_KNOWN(magnitude);
        digits[i] = known ? rest % radix : nondet_uchar();
        if (known) rest /= radix;
        __ESBMC_assume(digits[i] < radix);
        count = digits[i] ? i + 1 : count;
    }
    RAVE_UNROLL for (int i = most_digits - 1; i >= 0; i--) total = RAVE_TIMES(total, radix) + digits[i];
    __ESBMC_assume(total == magnitude);
    if (zeros) put('-', negative);
    if (width > 0) pad(zeros ? '0' : ' ', width, count + negative);
    if (!zeros) put('-', negative);
    RAVE_UNROLL for (int i = most_digits - 1; i >= 0; i--)
        put(digits[i] < 10 ? '0' + digits[i] : ten + digits[i] - 10, i < count);
    if (width < 0) pad(' ', -width, count + negative);
}

int __rave_print_close(int site) {
    if (!room) return written;
    __rave_size end = written < room ? written : room - 1;
    __rave_range(site, output, end + 1, RAVE_WRITE);
    output += end;
    *output = 0;
    return written;
}

/* sscanf, a piece of the format at a time */

static const char *cursor;
static _Bool matching;
static int converted;

void __rave_scan_open(int site, const char *s) {
    __rave_strlen(site, s);
    cursor = s, matching = 1, converted = 0;
}

void __rave_scan_spaces(int site) {
    cursor += __rave_span(site, cursor, SPACES, 1);
}

static _Bool matched(_Bool did, _Bool counts) {
    converted = matching && !did && !*cursor && !converted ? -1 : converted;
    matching = matching && did;
    converted += matching && counts;
    return matching;
}

void __rave_scan_literal(char c) {
    cursor += matched(*cursor == c, 0);
}

_Bool __rave_scan_number(int site, long *value, _Bool counts) {
    char *end;
    __rave_scan_spaces(site);
    *value = __rave_strtol(site, cursor, &end, 10);
    _Bool did = matched(end != cursor, counts);
    cursor = end;
    return did;
}

void __rave_scan_word(int site, char *to, __rave_size width, const char *not_in) {
    __rave_size length = __rave_span(site, cursor, not_in, 0);
    length = width && length > width ? width : length;
    if (matched(length > 0, to != 0) && to) {
        __rave_range(site, to, length + 1, RAVE_WRITE);
        RAVE_FILL(i, length + 1, to, i < length ? cursor[i] : 0);
    }
    cursor += length;
}

int __rave_scan_close(void) {
    return converted;
}
