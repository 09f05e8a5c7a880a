/* Number parsing, mathematics and allocation */
#include "probe.h"
#include <inttypes.h>
#include <malloc.h>
#include <math.h>

#define INTEGERS                                                                                             \
    EACH(char *, "", " +12x", "-", "0x", "0x1g", "089", "-1", "9223372036854775808", "-9223372036854775809", \
         "18446744073709551616")
#define REALS                                                                                          \
    EACH(char *, "", ".", "1e", "1.5e+2x", "-0x1.8p1", "1e999", "1e-999", "1e-310", "1e39", "infinit", \
         "nan(1)", "-.5")

/* 0 for NaN, 1 for an infinity, 2 for zero, and otherwise 3 and more; negative if the number is. */
static long sort_of(double real) {
    if (real != real) return 0;
    double size = real < 0 ? -real : real;
    return (real < 0 ? -1 : 1) * (size == INFINITY ? 1
                                  : size == 0      ? 2
                                  : size < 1e9     ? 3 + (long)(size * 4)
                                                   : 3);
}

#define INTEGER(function, given, base)      \
    const char *text = given;               \
    char *end;                              \
    WITH_ERRNO(function(text, &end, base)); \
    SEE(end - text)
#define REAL(function, given)                  \
    const char *text = given;                  \
    char *end;                                 \
    WITH_ERRNO(sort_of(function(text, &end))); \
    SEE(end - text)
PROBE(strtol, "") { INTEGER(strtol, INTEGERS, 0); }
PROBE(strtol_of_input, "") { INTEGER(strtol, typed(INTEGERS), 10); }
PROBE(strtoll, "") { INTEGER(strtoll, INTEGERS, 16); }
PROBE(strtoul, "") { INTEGER(strtoul, INTEGERS, 10); }
PROBE(strtoul_of_input, "") { INTEGER(strtoul, typed(INTEGERS), 0); }
PROBE(strtoull, "") { INTEGER(strtoull, INTEGERS, 36); }
PROBE(strtoimax, "") { INTEGER(strtoimax, INTEGERS, 8); }
PROBE(strtoumax, "") { INTEGER(strtoumax, INTEGERS, 2); }
PROBE(strtod, "") { REAL(strtod, REALS); }
PROBE(strtod_of_input, "") { REAL(strtod, typed(REALS)); }
PROBE(strtof, "") { REAL(strtof, REALS); }
PROBE(strtold, "") { REAL(strtold, REALS); }
PROBE(atoi, "") {
    const char *text = typed(EACH(char *, "", " -7x", "0x1", "+ 1"));
    SEE(atoi(text));
    SEE(atol(text));
    SEE(atoll(text));
}
PROBE(atof, "") { SEE(sort_of(atof(REALS))); }
PROBE(sscanf_integer, "") {
    int used = -1;
    long value = 7;
    SEE(sscanf(EACH(char *, "", " ", "-", "0x", "0x1g", "089", "x"), "%li%n", &value, &used));
    SEE(value);
    SEE(used);
}
PROBE(sscanf_real, "") {
    int used = -1;
    double value = 7;
    SEE(sscanf(REALS, "%lf%n", &value, &used));
    SEE(sort_of(value));
    SEE(used);
}

/* What follows a number in input, as the next call sees it. */
static FILE *holding(const char *text) {
    FILE *file = tmpfile();
    return file && fputs(text, file) >= 0 && !fseek(file, 0, SEEK_SET) ? file : NULL;
}
PROBE(fscanf_integer, "") {
    int value;
    FILE *file = holding(EACH(char *, "12", "12x", "-x", "+", " "));
    NEED(file);
    SEE(fscanf(file, "%d", &value));
    FLAGS(file);
    SEE(fgetc(file));
}
PROBE(fscanf_real, "") {
    double value;
    FILE *file = holding(EACH(char *, "1.5", "1.5x", "1ex", "1.5.", "nax", "infx"));
    NEED(file);
    SEE(fscanf(file, "%lf", &value));
    FLAGS(file);
    SEE(fgetc(file));
}
PROBE(scanf_integer, "") {
    int value;
    NEED(feed(EACH(char *, "12", "12x", "12.", "12-", "-x", "+", " ")));
    SEE(scanf("%d", &value));
    FLAGS(stdin);
    SEE(getchar());
}
PROBE(scanf_real, "") {
    double value;
    NEED(feed(EACH(char *, "1.5", "1.5x", "1ex", "1.5.", "1e1e", "1-", "nax", "infx")));
    SEE(scanf("%lf", &value));
    FLAGS(stdin);
    SEE(getchar());
}

#define EDGES(type) EACH(type, 0, -1, 1, -2.5, 1000, -1000, INFINITY, NAN)
#define ONE(function)                 \
    double x = EDGES(double);         \
    WITH_ERRNO(sort_of(function(x))); \
    WITH_ERRNO(sort_of(function##f(x)))
static const double pairs[][2] = {{0, -1}, {-8, 0.5}, {1, 0}, {1e308, 1.7e308}, {1e-300, 9}, {INFINITY, 2}};
#define TWO(function)                                     \
    const double *x = pairs[EACH(int, 0, 1, 2, 3, 4, 5)]; \
    WITH_ERRNO(sort_of(function(x[0], x[1])))
PROBE(sqrt, "") { ONE(sqrt); }
PROBE(log, "") { ONE(log); }
PROBE(log2, "") { ONE(log2); }
PROBE(log10, "") { ONE(log10); }
PROBE(log1p, "") { ONE(log1p); }
PROBE(exp, "") { ONE(exp); }
PROBE(exp2, "") { ONE(exp2); }
PROBE(expm1, "") { ONE(expm1); }
PROBE(sin, "") { ONE(sin); }
PROBE(cos, "") { ONE(cos); }
PROBE(tan, "") { ONE(tan); }
PROBE(asin, "") { ONE(asin); }
PROBE(acos, "") { ONE(acos); }
PROBE(sinh, "") { ONE(sinh); }
PROBE(cosh, "") { ONE(cosh); }
PROBE(acosh, "") { ONE(acosh); }
PROBE(atanh, "") { ONE(atanh); }
PROBE(tgamma, "") { ONE(tgamma); }
PROBE(lgamma, "") { ONE(lgamma); }
PROBE(erfc, "") { ONE(erfc); }
PROBE(pow, "") { TWO(pow); }
PROBE(fmod, "") { TWO(fmod); }
PROBE(remainder, "") { TWO(remainder); }
PROBE(hypot, "") { TWO(hypot); }
PROBE(atan2, "") { TWO(atan2); }
PROBE(fdim, "") { TWO(fdim); }
PROBE(nextafter, "") { TWO(nextafter); }
PROBE(atan, "") { ONE(atan); }
PROBE(asinh, "") { ONE(asinh); }
PROBE(tanh, "") { ONE(tanh); }
PROBE(erf, "") { ONE(erf); }
PROBE(cbrt, "") { ONE(cbrt); }
PROBE(ceil, "") { ONE(ceil); }
PROBE(floor, "") { ONE(floor); }
PROBE(round, "") { ONE(round); }
PROBE(rint, "") { ONE(rint); }
PROBE(nearbyint, "") { ONE(nearbyint); }
PROBE(trunc, "") { ONE(trunc); }
PROBE(fabs, "") { ONE(fabs); }
PROBE(fmax, "") { TWO(fmax); }
PROBE(fmin, "") { TWO(fmin); }
PROBE(copysign, "") { TWO(copysign); }
PROBE(ldexp, "") {
    int power = EACH(int, 2, 5000, -5000);
    WITH_ERRNO(sort_of(ldexp(1, power)));
    WITH_ERRNO(sort_of(scalbn(1, power)));
}
PROBE(frexp, "") {
    int power;
    SEE(sort_of(frexp(EDGES(double), &power)));
    SEE(power);
}
PROBE(modf, "") {
    double whole;
    SEE(sort_of(modf(EDGES(double), &whole)));
    SEE(sort_of(whole));
}
PROBE(log_of_input, "") {
    double x = (signed char)typed(EACH(char *, "/", "0", "1"))[0] - '0';
    WITH_ERRNO(sort_of(log(x)));
    WITH_ERRNO(sort_of(sqrt(x)));
}
PROBE(exp_of_input, "") {
    double x = (typed(EACH(char *, "/", "1"))[0] - '0') * 1000;
    WITH_ERRNO(sort_of(exp(x)));
    WITH_ERRNO(sort_of(pow(10, x)));
}

PROBE(malloc, "") { WORKS(malloc(EACH(size_t, 0, 8, 1L << 60))); }
PROBE(calloc, "") {
    size_t count = EACH(size_t, 0, 8, 1L << 60);
    WORKS(calloc(count, 64));
    WORKS(reallocarray(NULL, count, 64));
}
PROBE(realloc, "") {
    void *block = malloc(8);
    NEED(block);
    WORKS(realloc(block, EACH(size_t, 0, 4, 1L << 60)));
}
PROBE(posix_memalign, "") {
    void *block;
    SEE(posix_memalign(&block, EACH(size_t, 64, 3, 4), 8));
}
PROBE(rand, "") {
    srand(EACH(unsigned, 0, 1, UINT_MAX));
    SEE(rand());
    SEE(random());
}
PROBE(rand48, "") {
    srand48(1);
    SEE(lrand48());
    SEE(mrand48());
    SEE(drand48() * 100);
}
PROBE(rand_r, "") {
    unsigned seed = 1;
    SEE(rand_r(&seed));
    SEE(seed);
}
PROBE(aligned_alloc, "") {
    size_t size = EACH(size_t, 64, 1L << 60);
    WORKS(aligned_alloc(64, size));
    WORKS(memalign(64, size));
}
PROBE(arc4random, "") {
    SEE(arc4random());
    SEE(arc4random_uniform(EACH(int, 0, 1, 1000)));
}
