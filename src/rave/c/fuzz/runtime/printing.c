/* printf and its kin. The text is put together at SCRATCH. Real numbers have the right length, but
   with an exponent or more than 15 digits their last digits may differ from glibc's. */
#include "sandbox.h"

double floor(double), rint(double), pow(double, double), log10(double);

enum { DIGITS = 400, MOST_DECIMALS = 60, NONE = -1 };
typedef struct { long width, precision; int is_left, fills_zeros, is_alternate, sign, size; } Field;

static word length;

static word repeat(int character, long count) {
    if (count <= 0) return 0;
    if (length + count >= SCRATCH_BYTES) STOP(GIVEN_UP);
    __wasm_fill(SCRATCH + length, character, count);
    return SPEND(count / 4), length += count;
}

static word append(word text, long count) {
    if (!count) return 0;
    if (length + count >= SCRATCH_BYTES) STOP(GIVEN_UP);
    __wasm_copy(SCRATCH + length, text, count);
    return SPEND(15 + count / 4), length += count;
}

static word pad(Field *field, const char *prefix, long zeros, word text, long count) {
    long before = !*prefix ? 0 : prefix[1] ? 2 : 1;
    long room = field->width - before - (zeros > 0 ? zeros : 0) - count;
    if (!field->is_left && !field->fills_zeros) repeat(' ', room);
    append((word)prefix, before);
    if (!field->is_left && field->fills_zeros) repeat('0', room);
    repeat('0', zeros), append(text, count);
    return field->is_left ? repeat(' ', room) : 0;
}

static const char *sign_of(Field *field, int is_negative) {
    return is_negative ? "-" : field->sign == '+' ? "+" : field->sign ? " " : "";
}

static word print_integer(Field *field, word value, int letter) {
    int is_signed = letter == 'd' || letter == 'i', spare = 64 - 8 * field->size, count = 0;
    value = is_signed ? (long)(value << spare) >> spare : value << spare >> spare;
    const char *prefix = is_signed ? sign_of(field, (long)value < 0) : "";
    unsigned base = letter == 'o' ? 8 : is_signed || letter == 'u' ? 10 : 16;
    if (field->is_alternate && value && base != 10) prefix = base == 8 ? "0" : letter == 'X' ? "0X" : "0x";
    if (is_signed && (long)value < 0) value = -value;
    char digits[24];
    for (; value || (!count && field->precision); value /= base)
        digits[23 - count++] = (letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[value % base];
    field->fills_zeros &= field->precision == NONE;
    return pad(field, prefix, field->precision - count, (word)digits + 24 - count, count);
}

static double upper_half(double x) {
    double spread = x * 134217729;
    return spread - (spread - x);
}

/* The whole number nearest to the exact product, or the even one of two. It takes Dekker's error term to
   tell a true tie from one that the multiplication has made. */
static word rounded_product(double a, double b) {
    double product = a * b, a1 = upper_half(a), b1 = upper_half(b), a2 = a - a1, b2 = b - b1;
    double error = a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2;
    if (product - floor(product) != 0.5 || !error) return rint(product);
    return floor(product) + (error > 0);
}

static int spell_exactly(char *text, word digits, int decimals) {
    int count = decimals + 1;
    for (word rest = digits / pow(10, count); rest; rest /= 10) count++;
    count += decimals > 0;
    for (int at = count - 1; at >= 0; at--) {
        if (decimals && at == count - 1 - decimals) text[at] = '.';
        else text[at] = '0' + digits % 10, digits /= 10;
    }
    return count;
}

/* With so many decimals. */
static int spell(char *text, double value, int decimals) {
    if (decimals <= 22 && value * pow(10, decimals) < 1e15)
        return spell_exactly(text, rounded_product(value, pow(10, decimals)), decimals);
    value += 0.5 * pow(10, -decimals);
    int count = 0, first = value < 10 ? 0 : (int)log10(value * (1 + 1e-15));
    value /= pow(10, first);
    for (int place = first; place >= -decimals; place--) {
        int digit = first - place > 16 ? 0 : value >= 9 ? 9 : (int)value;
        if (place == -1) text[count++] = '.';
        text[count++] = '0' + digit, value = (value - digit) * 10;
    }
    return count;
}

static word print_real(Field *field, double value, int letter) {
    const char *prefix = sign_of(field, value < 0);
    if (value - value != 0) return pad(field, prefix, 0, (word)(value == value ? "inf" : "nan"), 3);
    if (field->precision > MOST_DECIMALS) STOP(GIVEN_UP);
    value = value < 0 ? -value : value;
    int decimals = field->precision == NONE ? 6 : field->precision, is_short = letter == 'g';
    int exponent = value > 1e-300 ? floor(log10(value * (1 + 1e-15))) : 0;
    if (is_short) {
        decimals += !decimals;
        letter = exponent < -4 || exponent >= decimals ? 'e' : 'f';
        decimals -= letter == 'f' ? exponent + 1 : 1;
    }
    char text[DIGITS];
    int count = spell(text, letter == 'f' ? value : value / pow(10, exponent), decimals);
    if (is_short && decimals && !field->is_alternate) {
        while (text[count - 1] == '0') count--;
        count -= text[count - 1] == '.';
    }
    if (letter != 'f') {
        text[count++] = 'e', text[count++] = exponent < 0 ? '-' : '+';
        if ((exponent = exponent < 0 ? -exponent : exponent) > 99) text[count++] = '0' + exponent / 100;
        text[count++] = '0' + exponent / 10 % 10, text[count++] = '0' + exponent % 10;
    }
    return pad(field, prefix, 0, (word)text, count);
}

/* The next argument of a `va_list`, all of which lie in memory. */
static word next(word list, word align) {
    word *cursor = (word *)(list + 8), at = (*cursor + align - 1) & -align;
    if (__rave_room(at) < 8) FAIL(MISSING_ARGUMENT);
    return *cursor = at + align, *(word *)at;
}

static long count_at(byte **at, word list) {
    if (**at == '*') return ++*at, (int)next(list, 8);
    long count = 0;
    for (; **at - '0' < 10u; ++*at) count = count > 1 << 30 ? count : 10 * count + **at - '0';
    return count;
}

/* Unless `is_kept`, nobody will see the text, and only its strings are checked. */
static word print(word format, word list, int is_kept) {
    length = 0;
    for (byte *at = BYTES(format), *end = at + strlen(format); at != end; at++) {
        if (*at != '%') {
            if (length < SCRATCH_BYTES - 1) BYTES(SCRATCH)[length++] = *at;
            continue;
        }
        Field field;
        field.precision = NONE, field.size = 4;
        field.is_left = field.fills_zeros = field.is_alternate = field.sign = 0;
        for (at++; *at == '-' || *at == '+' || *at == ' ' || *at == '#' || *at == '0' || *at == '\''; at++) {
            field.is_left |= *at == '-', field.fills_zeros |= *at == '0', field.is_alternate |= *at == '#';
            if (*at == '+' || (*at == ' ' && !field.sign)) field.sign = *at;
        }
        if ((field.width = count_at(&at, list)) < 0) field.width = -field.width, field.is_left = 1;
        if (*at == '.' && (at++, field.precision = count_at(&at, list)) < 0) field.precision = NONE;
        for (; *at == 'h' || *at == 'l' || *at == 'z' || *at == 'j' || *at == 't' || *at == 'L'; at++)
            field.size = *at == 'h' ? field.size / 2 : 8;
        int letter = *at, lower = letter | 32;
        if (letter == '%' || letter == 'm') {
            repeat('%', 1);
            continue;
        }
        int is_real = lower == 'f' || lower == 'e' || lower == 'g' || lower == 'a';
        int is_integer = letter == 'd' || letter == 'i' || letter == 'u' || letter == 'o' || lower == 'x';
        if (!is_real && !is_integer && letter != 'p' && (field.size > 4 || (letter != 's' && letter != 'c'))) STOP(GIVEN_UP);
        union { word bits; double real; } value;
        value.bits = next(list, is_real && at[-1] == 'L' ? 16 : 8);
        word count = letter == 's' && value.bits ? strnlen(value.bits, field.precision) : 6;
        if (!is_kept) continue;
        if (letter == 's') pad(&field, "", 0, value.bits ? value.bits : (word) "(null)", count);
        else if (letter == 'c') pad(&field, "", 0, (word)&value, 1);
        else if (letter == 'p') pad(&field, "", 0, (word) "0x7ffc00000000", 14);
        else if (is_real) print_real(&field, value.real, lower);
        else print_integer(&field, value.bits, letter);
    }
    return BYTES(SCRATCH)[length] = 0, length;
}

int vsnprintf(word buffer, word size, word format, word list) {
    word count = print(format, list, 1), kept = count < size ? count : size - 1;
    if (size) BYTES(SCRATCH)[kept] = 0, __rave_deliver(buffer, SCRATCH, kept + 1);
    return count;
}

int vsprintf(word buffer, word format, word list) { return vsnprintf(buffer, -1, format, list); }

int __rave_print(word result, word format, word list, int is_wide) {
    if (is_wide) STOP(GIVEN_UP);
    word count = print(format, list, 1);
    return __rave_put(result, __rave_deliver(malloc(count + 1), SCRATCH, count + 1), 8), count;
}

int vfprintf(word stream, word format, word list) {
    return __rave_output(stream, SCRATCH, print(format, list, __rave_descriptor(stream) > 2));
}

int printf(word format, ...) { FORWARD(print(format, (word)rest, 0)); }
int fprintf(word stream, word format, ...) { FORWARD(vfprintf(stream, format, (word)rest)); }
int sprintf(word buffer, word format, ...) { FORWARD(vsnprintf(buffer, -1, format, (word)rest)); }
int snprintf(word buffer, word size, word format, ...) { FORWARD(vsnprintf(buffer, size, format, (word)rest)); }
