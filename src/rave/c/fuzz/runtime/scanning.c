/* scanf, strtol and their kin. */
#include "sandbox.h"

double pow(double, double);
int isspace(int);

enum { OUT_OF_RANGE = 34 };

/* A text or a stream, of which `left` more bytes may be taken. */
typedef struct { word text, room, stream, taken, left; int has_ended, has_overflowed; } Source;
typedef union { double real; float single; word bits; } Real;

static int peek(Source *source) {
    if (!source->left) return EOF;
    int each;
    if (source->stream) {
        each = ungetc(fgetc(source->stream), source->stream);
    } else {
        if (source->taken >= source->room) return __rave_bad_access(FAULT_READ, source->text + source->taken);
        each = BYTES(source->text)[source->taken];
        each = each ? each : EOF;
    }
    return source->has_ended |= each == EOF, each;
}

static int take(Source *source) {
    int each = source->stream ? fgetc(source->stream) : BYTES(source->text)[source->taken];
    return source->taken++, source->left--, each;
}

static int accept(Source *source, int a, int b) {
    int each = peek(source);
    return each == a || each == b ? take(source) : 0;
}

static int skip_spaces(Source *source) {
    while (isspace(peek(source))) take(source);
    return 0;
}

static unsigned digit(int each) { return each - '0' < 10u ? each - '0' : (each | 32) - 'a' < 26u ? (each | 32) - 'a' + 10 : 99; }

/* Gives how many bytes have been taken by the end of the number, or 0 if there is none. */
static word take_integer(Source *source, unsigned base, int is_signed, word *result) {
    int is_negative = accept(source, '-', '+') == '-';
    word end = 0, value = 0, most = is_signed ? (1ul << 63) - !is_negative : -1;
    if ((!base || base == 16) && accept(source, '0', '0')) {
        end = source->taken;
        base = accept(source, 'x', 'X') ? 16 : base ? base : 8;
    }
    base = base ? base : 10;
    for (unsigned each; (each = digit(peek(source))) < base; take(source), end = source->taken) {
        source->has_overflowed |= value > (most - each) / base;
        value = value * base + each;
    }
    if (source->has_overflowed) __rave_errno = OUT_OF_RANGE, value = most, is_negative &= is_signed;
    return *result = is_negative ? -value : value, end;
}

static word take_real(Source *source, double *result) {
    double sign = accept(source, '-', '+') == '-' ? -1 : 1, value = 0;
    long exponent = 0, end = 0;
    if (accept(source, 'i', 'I')) return *result = sign * __builtin_inf(), accept(source, 'n', 'N') && accept(source, 'f', 'F') ? source->taken : (*result = 0);
    if (accept(source, 'n', 'N')) return *result = __builtin_nan(""), accept(source, 'a', 'A') && accept(source, 'n', 'N') ? source->taken : (*result = 0);
    for (int is_fraction = 0;;) {
        if (digit(peek(source)) < 10) value = 10 * value + (take(source) - '0'), exponent -= is_fraction, end = source->taken;
        else if (is_fraction++ || !accept(source, '.', '.')) break;
        else if (end) end = source->taken;
    }
    word stated;
    if (end && accept(source, 'e', 'E') && take_integer(source, 10, 1, &stated))
        end = source->taken, exponent += (long)stated > 999 ? 999 : (long)stated < -999 ? -999 : (long)stated;
    return *result = !value ? 0 : sign * (exponent < 0 ? value / pow(10, -exponent) : value * pow(10, exponent)), end;
}

#define FROM_TEXT(text)                                                     \
    Source source;                                                          \
    source.text = text, source.room = __rave_room(text), source.left = -1;  \
    source.stream = source.taken = source.has_ended = source.has_overflowed = 0

static word to_integer(word text, word end, int base, int is_signed) {
    FROM_TEXT(text);
    word value, length = (skip_spaces(&source), take_integer(&source, base, is_signed, &value));
    if (end) __rave_put(end, text + length, 8);
    return value;
}

double strtod(word text, word end) {
    FROM_TEXT(text);
    double value;
    word length = (skip_spaces(&source), take_real(&source, &value));
    if (end) __rave_put(end, text + length, 8);
    return value;
}

float strtof(word text, word end) { return strtod(text, end); }
double atof(word text) { return strtod(text, 0); }
long strtol(word text, word end, int base) { return to_integer(text, end, base, 1); }
long strtoll(word text, word end, int base) { return to_integer(text, end, base, 1); }
long strtoimax(word text, word end, int base) { return to_integer(text, end, base, 1); }
word strtoul(word text, word end, int base) { return to_integer(text, end, base, 0); }
word strtoull(word text, word end, int base) { return to_integer(text, end, base, 0); }
word strtoumax(word text, word end, int base) { return to_integer(text, end, base, 0); }
int atoi(word text) { return to_integer(text, 0, 10, 1); }
long atol(word text) { return to_integer(text, 0, 10, 1); }
long atoll(word text) { return to_integer(text, 0, 10, 1); }

static int is_listed(byte *first, byte *end, int each) {
    int is_inverted = *first == '^';
    for (first += is_inverted; first != end; first++) {
        int is_range = first[1] == '-' && first + 2 != end && first + 1 != end;
        if (is_range ? each >= *first && each <= first[2] : each == *first) return !is_inverted;
        first += 2 * is_range;
    }
    return is_inverted;
}

/* For %s, %c and %[, whose format starts at `set` and ends at `end`. */
static word take_text(Source *source, byte *set, byte *end, word target) {
    word length = 0;
    for (int each; (each = peek(source)) != EOF && length < SCRATCH_BYTES - 1;) {
        if (*set == 's' ? isspace(each) : *set == '[' && !is_listed(set + 1, end, each)) break;
        BYTES(SCRATCH)[length++] = take(source);
    }
    BYTES(SCRATCH)[length] = 0;
    if (length && target) __rave_deliver(target, SCRATCH, length + (*set != 'c'));
    return length;
}

static word take_number(Source *source, int letter, int size, word target) {
    Real value;
    int is_real = letter == 'f' || letter == 'e' || letter == 'g' || letter == 'a';
    int base = letter == 'i' ? 0 : letter == 'o' ? 8 : letter == 'x' || letter == 'p' ? 16 : 10;
    if (!is_real && letter != 'd' && letter != 'u' && base == 10) STOP(GIVEN_UP);
    source->has_overflowed = 0;
    if (!(is_real ? take_real(source, &value.real) : take_integer(source, base, letter == 'd' || !base, &value.bits))) return 0;
    if (is_real && size == 4) value.single = value.real;
    if (target) __rave_put(target, value.bits, size);
    return 1;
}

static int scan(Source *source, word format, va_list rest) {
    int count = 0;
    strlen(format);
    for (byte *at = BYTES(format); *at; at++) {
        source->left = -1;
        if (isspace(*at)) {
            skip_spaces(source);
        } else if (*at != '%' || *++at == '%') {
            if (!accept(source, *at, *at)) return count || !source->has_ended ? count : EOF;
        } else {
            int is_kept = *at != '*', size = 4;
            word width = 0;
            for (at += !is_kept; *at - '0' < 10u; at++) width = 10 * width + *at - '0';
            for (; *at == 'h' || *at == 'l' || *at == 'z' || *at == 'j' || *at == 't' || *at == 'L'; at++) size = *at == 'h' ? size / 2 : 8;
            byte *letter = at;
            word target = is_kept ? va_arg(rest, word) : 0;
            if (*letter == 'n') {
                if (target) __rave_put(target, source->taken, size);
                continue;
            }
            if (*letter == '[') for (at += 2 + (at[1] == '^'); at[-1] && *at && *at != ']';) at++;
            if (!*at || (*letter == '[' && !at[-1])) STOP(GIVEN_UP);
            if (*letter != 'c' && *letter != '[') skip_spaces(source);
            source->left = width ? width : *letter == 'c' ? 1 : -1;
            int is_text = *letter == 's' || *letter == 'c' || *letter == '[';
            word before = source->taken;
            if (!(is_text ? take_text(source, letter, at, target) : take_number(source, *letter | 32, size, target)))
                return count || !source->has_ended || source->taken > before ? count : EOF;
            count += is_kept;
        }
    }
    return count;
}

int __rave_scan(word text, word format, va_list rest, int is_wide) {
    if (is_wide) STOP(GIVEN_UP);
    FROM_TEXT(text);
    return strlen(text), scan(&source, format, rest);
}

int vfscanf(word stream, word format, va_list rest) {
    word text = 0;
    FROM_TEXT(text);
    return source.stream = stream, __rave_descriptor(stream), scan(&source, format, rest);
}

int sscanf(word text, word format, ...) { FORWARD(__rave_scan(text, format, rest, 0)); }
int fscanf(word stream, word format, ...) { FORWARD(vfscanf(stream, format, rest)); }
int scanf(word format, ...) { FORWARD(vfscanf(stdin, format, rest)); }
