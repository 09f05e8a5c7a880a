/* Bits, and math.h. The last digit of a result may differ from glibc's, which a replay then has.
   A name that ends in f or l stands for the one without. */
#include "sandbox.h"

double __wasm_sqrt(double), __wasm_floor(double), __wasm_rint(double);

typedef union { double real; word bits; } Real;
#define PI 3.14159265358979323846
#define LN2 0.69314718055994530942
#define INFINITY __builtin_inf()
#define NAN __builtin_nan("")
#define LOW(value) ((value) << (64 - bits) >> (64 - bits))

word __rave_ctpop(int bits, word value) {
    word count = 0;
    for (value = LOW(value); value; value &= value - 1) count++;
    return count;
}

word __rave_cttz(int bits, word value, int needs_a_one) {
    if (needs_a_one && !LOW(value)) FAIL(ARGUMENT);
    return __rave_ctpop(bits, (value & -value) - 1);
}

word __rave_ctlz(int bits, word value, int needs_a_one) {
    if (needs_a_one && !LOW(value)) FAIL(ARGUMENT);
    for (value = LOW(value); value; value >>= 1) bits--;
    return bits;
}

word __rave_bswap(int bits, word value) {
    word swapped = 0;
    for (; bits; bits -= 8, value >>= 8) swapped = swapped << 8 | (value & 255);
    return swapped;
}

word __rave_fshl(int bits, word high, word low, word count) {
    return (count &= bits - 1) ? high << count | LOW(low) >> (bits - count) : high;
}

word __rave_fshr(int bits, word high, word low, word count) {
    return count & (bits - 1) ? __rave_fshl(bits, high, low, -count) : low;
}

word htons(word value) { return __rave_bswap(16, value); }
word ntohs(word value) { return __rave_bswap(16, value); }
word htonl(word value) { return __rave_bswap(32, value); }
word ntohl(word value) { return __rave_bswap(32, value); }
long labs(long value) { return value < 0 ? -value : value; }
long llabs(long value) { return labs(value); }
long imaxabs(long value) { return labs(value); }
int abs(int value) { return labs(value); }
long __rave_to_long(double value) { return value; }

double copysign(double size, double sign) {
    Real a, b;
    a.real = size, b.real = sign, a.bits = a.bits << 1 >> 1 | b.bits >> 63 << 63;
    return a.real;
}

double fabs(double x) { return x < 0 ? -x : x + 0; }

/* llvm.is.fpclass. Its bits are two for NaN, and then one for each range from the lowest. */
int __rave_is(int bits, double x, int classes) {
    if (x != x) return !!(classes & 3);
    int range = fabs(x) == INFINITY ? 0 : fabs(x) >= (bits == 32 ? 0x1p-126 : 0x1p-1022) ? 1 : x ? 2 : 3;
    return classes >> (copysign(1, x) < 0 ? 2 + range : 9 - range) & 1;
}

double sqrt(double x) { return __wasm_sqrt(x); }
double floor(double x) { return __wasm_floor(x); }
double rint(double x) { return __wasm_rint(x); }
double nearbyint(double x) { return __wasm_rint(x); }
double ceil(double x) { return -__wasm_floor(-x); }
double trunc(double x) { return x < 0 ? ceil(x) : floor(x); }
double round(double x) { return fabs(x - trunc(x)) >= 0.5 ? trunc(x) + copysign(1, x) : trunc(x); }
double fmod(double a, double b) { return fabs(b) == INFINITY ? a : a - trunc(a / b) * b; }
double fmin(double a, double b) { return a < b || b != b ? a : b; }
double fmax(double a, double b) { return a > b || b != b ? a : b; }
double fma(double a, double b, double c) { return a * b + c; }
double hypot(double a, double b) { return sqrt(a * a + b * b); }

static double power(double x, word count) {
    double result = 1;
    for (; count; count >>= 1, x *= x) result *= count & 1 ? x : 1;
    return result;
}

double ldexp(double x, int exponent) { return x ? x * power(exponent < 0 ? 0.5 : 2, labs(exponent)) : x; }
double scalbn(double x, int exponent) { return ldexp(x, exponent); }

static int exponent_of(double x) {
    Real real;
    real.real = x;
    return x && x - x == 0 ? (int)(real.bits >> 52 & 2047) - 1022 : 0;
}

double frexp(double x, word exponent) { return __rave_put(exponent, exponent_of(x), 4), ldexp(x, -exponent_of(x)); }

double exp(double x) {
    if (!(fabs(x) < 750)) return x < 0 ? 0 : x + INFINITY;
    double twos = rint(x / LN2), sum = 1;
    for (int term = 14; term; term--) sum = 1 + sum * (x - twos * LN2) / term;
    return ldexp(sum, twos);
}

/* The sum of x^k / k over the odd k, with alternating signs if `sign` is -1. */
static double odd_series(double x, double sign) {
    double sum = 0;
    for (int term = 25; term > 0; term -= 2) sum = 1.0 / term + sign * x * x * sum;
    return x * sum;
}

double log(double x) {
    if (!(x > 0 && x < INFINITY)) return x == 0 ? -INFINITY : x > 0 ? x : NAN;
    int twos = exponent_of(x * 0.7071);
    x = ldexp(x, -twos);
    return twos * LN2 + 2 * odd_series((x - 1) / (x + 1), 1);
}

double pow(double x, double y) {
    if (y != rint(y) || fabs(y) > 1e9) return exp(y * log(x));
    return y < 0 ? 1 / power(x, -y) : power(x, y);
}

double sin(double x) {
    double halves = rint(x / PI), sum = 1;
    x -= halves * PI;
    for (int term = 21; term > 1; term -= 2) sum = 1 - sum * x * x / (term * (term - 1));
    return (long)halves & 1 ? -x * sum : x * sum;
}

double atan(double x) {
    if (fabs(x) > 1) return copysign(PI / 2, x) - atan(1 / x);
    for (int halving = 0; halving < 2; halving++) x /= 1 + sqrt(1 + x * x);
    return 4 * odd_series(x, -1);
}

double atan2(double y, double x) { return !x && !y ? 0 : atan(y / x) + (x < 0 ? copysign(PI, y) : 0); }
double cos(double x) { return sin(x + PI / 2); }
double tan(double x) { return sin(x) / cos(x); }
double asin(double x) { return atan2(x, sqrt(1 - x * x)); }
double acos(double x) { return atan2(sqrt(1 - x * x), x); }
double exp2(double x) { return pow(2, x); }
double expm1(double x) { return exp(x) - 1; }
double log2(double x) { return log(x) / LN2; }
double log10(double x) { return log(x) / 2.30258509299404568402; }
double log1p(double x) { return log(1 + x); }
double cbrt(double x) { return copysign(pow(fabs(x), 1 / 3.0), x); }
double sinh(double x) { return (exp(x) - exp(-x)) / 2; }
double cosh(double x) { return (exp(x) + exp(-x)) / 2; }
double tanh(double x) { return 1 - 2 / (exp(2 * x) + 1); }
