/* stdlib.h, and what math.h has beyond its primitives */
#include "rave.h"

void *malloc(size_t);
void *realloc(void *, size_t);
void free(void *);
void *memcpy(void *, const void *, size_t);
char *strchr(const char *, int);
char *strndup(const char *, size_t);
char *getenv(const char *);
double strtod(const char *, char **);
double round(double), rint(double), trunc(double), copysign(double, double);
double frexp(double, int *);
long double roundl(long double);

enum { NO_MEMORY = 12, INVALID = 22, LAST_CATEGORY = 12 };
typedef int Order(const void *, const void *, void *);

void *reallocarray(void *block, size_t count, size_t size) {
    size_t total;
    if (!__builtin_mul_overflow(count, size, &total)) return realloc(block, total);
    return __rave_refuse(NO_MEMORY), NULL;
}

void *aligned_alloc(size_t alignment, size_t size) {
    __rave_accepts(alignment && !(alignment & (alignment - 1)), alignment);
    __rave_accepts(!(size & (alignment - 1)), size);
    return malloc(size);
}

void *memalign(size_t alignment, size_t size) { return malloc(size); }

int posix_memalign(void **result, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || alignment & (alignment - 1)) return INVALID;
    __rave_check_amount(size);
    if (size >> 37 || __rave_fails("posix_memalign")) return NO_MEMORY;
    *result = __rave_reserve(size);
    return 0;
}

/* A merge sort, as in glibc, so that the same pairs are compared and equal items keep order. */
static void sort(char *items, size_t count, size_t size, Order *order, void *extra, char *spare, int may_allocate) {
    if (count < 2) return;
    size_t left = count / 2, right = count - left;
    char *a = items, *b = items + left * size, *out = spare;
    sort(a, left, size, order, extra, spare, may_allocate);
    sort(b, right, size, order, extra, spare, may_allocate);
    for (; left && right; out += size) {
        int side = order(a, b, extra);
        if (may_allocate && !side) __rave_leave_out("the order of equal items when qsort lacks memory");
        if (side <= 0) {
            memcpy(out, a, size);
            a += size, left--;
        } else {
            memcpy(out, b, size);
            b += size, right--;
        }
    }
    memcpy(out, a, left * size);
    memcpy(items, spare, (count - right) * size);
}

enum { LARGEST_MOVED = 32 };
typedef struct { Order *order; void *extra; } Indirect;

static int by_place(const void *a, const void *b, void *given) {
    Indirect *indirect = given;
    return indirect->order(*(void **)a, *(void **)b, indirect->extra);
}

void qsort_r(void *items, size_t count, size_t size, Order *order, void *extra) {
    __rave_writes(items, count * size);
    char *spare = __rave_handle(count * size);
    int may_allocate = (size > LARGEST_MOVED ? 2 * count * sizeof(char *) + size : count * size) >= 1024;
    if (size <= LARGEST_MOVED) {
        sort(items, count, size, order, extra, spare, may_allocate);
    } else { /* large items stay in place while pointers to them are sorted */
        char **places = __rave_handle(2 * count * sizeof *places);
        for (size_t at = 0; at < count; at++) places[at] = (char *)items + at * size;
        sort((char *)places, count, sizeof *places, by_place, &(Indirect){order, extra}, (char *)(places + count), may_allocate);
        for (size_t at = 0; at < count; at++) memcpy(spare + at * size, places[at], size);
        memcpy(items, spare, count * size);
        __rave_release(places);
    }
    __rave_release(spare);
}

static int by_two(const void *a, const void *b, void *order) {
    return ((int (*)(const void *, const void *))order)(a, b);
}

void qsort(void *items, size_t count, size_t size, void *order) {
    qsort_r(items, count, size, by_two, order);
}

void *bsearch(const void *key, const char *items, size_t count, size_t size, void *order) {
    size_t low = 0, high = count;
    __rave_reads(items, 0);
    while (low < high) {
        size_t middle = (low + high) / 2;
        int side = by_two(key, items + middle * size, order);
        if (!side) return (void *)(items + middle * size);
        if (side < 0) high = middle;
        else low = middle + 1;
    }
    return NULL;
}

typedef struct { int quotient, remainder; } Division;
typedef struct { long quotient, remainder; } LongDivision;

Division div(int a, int b) { return (Division){a / b, a % b}; }
LongDivision ldiv(long a, long b) { return (LongDivision){a / b, a % b}; }
LongDivision lldiv(long a, long b) { return ldiv(a, b); }
LongDivision imaxdiv(long a, long b) { return ldiv(a, b); }

long double strtold(const char *text, char **end) {
    __rave_approximate("the digits of a long double beyond those of a double");
    return strtod(text, end);
}

int rand_r(unsigned *seed) {
    static const int bits[] = {11, 10, 10};
    int result = 0;
    for (int part = 0; part < 3; part++) {
        *seed = *seed * 1103515245 + 12345;
        result = result << bits[part] ^ (*seed >> 16) % (1 << bits[part]);
    }
    return result;
}

static unsigned long state48;
void srand48(long seed) { state48 = (unsigned long)(unsigned)seed << 16 | 0x330E; }
static unsigned long next48(void) { return state48 = (state48 * 0x5DEECE66D + 11) % (1ul << 48); }
long lrand48(void) { return next48() >> 17; }
long mrand48(void) { return (int)(next48() >> 16); }
double drand48(void) { return next48() / 0x1p48; }
unsigned arc4random(void) { return __rave_any(0, 0xFFFFFFFF, 7); }
unsigned arc4random_uniform(unsigned bound) { return bound < 2 ? 0 : arc4random() % bound; }
void arc4random_buf(void *buffer, size_t length) { __rave_any_bytes(buffer, length); }

static int is_name(const char *name) { return name && *name && !strchr(name, '='); }

int setenv(const char *name, const char *value, int replaces) {
    __rave_reads_text(value);
    if (!is_name(name)) return __rave_refuse(INVALID);
    if (!replaces && getenv(name)) return 0;
    if (__rave_fails("setenv")) return -1;
    return __rave_set_variable(name, value), 0;
}

int unsetenv(const char *name) {
    if (!is_name(name)) return __rave_refuse(INVALID);
    __rave_set_variable(name, NULL);
    return 0;
}

int putenv(char *entry) {
    size_t length = __rave_find(entry, '=');
    if (!entry[length]) return unsetenv(entry), 0;
    if (__rave_fails("putenv")) return -1;
    return __rave_put_variable(entry), 0;
}

char *setlocale(int category, const char *name) {
    if ((unsigned)category > LAST_CATEGORY) return __rave_refuse(INVALID), NULL;
    if (name && __rave_compare(name, "C", 2) && __rave_compare(name, "POSIX", 6)) {
        /* An empty name stands for what the environment says, which can be C. */
        if (*name) __rave_approximate("locales other than C");
        else __rave_leave_out("locales other than C");
        if (__rave_any(0, 1, 0)) return __rave_refuse(2), NULL;
    }
    return "C";
}

long lround(double value) { return __rave_to_long(round(value)); }
long llround(double value) { return lround(value); }
long lroundf(float value) { return lround(value); }
long llroundf(float value) { return lround(value); }
long lroundl(long double value) { return __rave_to_long(roundl(value)); }
long llroundl(long double value) { return lroundl(value); }
long lrint(double value) { return __rave_to_long(rint(value)); }
long llrint(double value) { return lrint(value); }
long lrintf(float value) { return lrint(value); }
float frexpf(float value, int *exponent) { return frexp(value, exponent); }
double nan(const char *tag) { return __builtin_nan(""); }

double modf(double value, double *whole) {
    *whole = trunc(value);
    return copysign(__builtin_isinf(value) ? 0 : value - *whole, value);
}

float modff(float value, float *whole) {
    double wide, fraction = modf(value, &wide);
    *whole = wide;
    return fraction;
}
