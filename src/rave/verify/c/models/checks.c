/* The checks on memory and arithmetic.
 *
 * Lifetimes are followed with watches: a run may pick any one object to watch, so a flaw on any
 * object has a run that shows it, and the formula stays small.
 */
#include "rave.h"

#define OBJECT(p) __ESBMC_POINTER_OBJECT(p)
#define OFFSET(p) __ESBMC_POINTER_OFFSET(p)
#define NONE (~0ul)

/* ESBMC's own library, which is left out, would define these. */
__attribute__((annotate("__ESBMC_inf_size"))) _Bool __ESBMC_alloc[1];
__attribute__((annotate("__ESBMC_inf_size"))) _Bool __ESBMC_is_dynamic[1];
__attribute__((annotate("__ESBMC_inf_size"))) __rave_size __ESBMC_alloc_size[1];
int __ESBMC_rounding_mode = 0;

int __rave_code, __rave_x, __rave_nesting, __rave_no_result;
long __rave_value;
static unsigned long ended = NONE, on_stack = NONE, leaked = NONE, not_resized = NONE, unset = NONE;
static int ended_at, ended_as, failed_at, error_number;
static long unset_offset;
static int field_site;
static const void *field;
static __rave_size field_bytes;

void __rave_begin(void) {
    int __rave_question = nondet_int();
    long __rave_answer = nondet_long();
    __rave_code = __rave_question;
    __rave_value = __rave_answer;
    __ESBMC_assume(RAVE_WORTH_ASKING(__rave_code, __rave_value));
    if (RAVE_SMALL) __rave_approximate(0);
}

/* Notes put values into the counterexample, for the story that the user is told. ESBMC drops
 * assignments that nothing depends on, but never assumptions. */
long __rave_note(int site, long value) {
    int __rave_noted_at = nondet_int();
    long __rave_noted = nondet_long();
    __ESBMC_assume(__rave_noted_at == site && __rave_noted == value);
    return value;
}

double __rave_any_real(int site, double value) {
    int __rave_noted_at = nondet_int();
    double __rave_noted = !RAVE_SMALL ? value : nondet_bool() ? 0.0 : 2.0;
    __ESBMC_assume(__rave_noted_at == site && -1e30 < __rave_noted && __rave_noted < 1e30);
    return __rave_noted;
}

long __rave_any(int site, long least, long most) {
    long value = RAVE_SMALL && most - least > 256ul ? (least < 0 ? -1 : least) + nondet_uchar() % 8 : nondet_long();
    __ESBMC_assume(least <= value && value <= most);
    return __rave_note(site, value);
}

/* A number that is read. Small ones keep the solver's work down where arithmetic is hard. */
long __rave_number(void) {
    return RAVE_SMALL ? nondet_uchar() % 16 - 1 : nondet_long();
}

static void set_errno(void) {
    error_number = nondet_uchar() % 128 + 1;
}

/* The result of a system call, for which -1 is failure. */
long __rave_status(int site, long least, long most) {
    long value = __rave_any(site, least, most);
    if (value == -1) set_errno();
    return value;
}

int *__rave___errno_location(int site) {
    return &error_number;
}

/* The call goes on, but what it does is not modelled in full. */
void __rave_approximate(int site) {
    RAVE_REPORT(0, site, RAVE_MODEL, 0);
}

void __rave_give_up(int site) {
    RAVE_REQUIRE(0, site, RAVE_MODEL, 0);
}

void __rave_fail(int site, int weakness, _Bool fatal) {
    RAVE_REPORT(0, site, weakness, 0);
    __ESBMC_assume(!fatal);
}

/* Memory */

/* These run at every access, and each variable or call in them slows ESBMC down. */
#define VALID(site, p) \
    RAVE_REPORT(!__ESBMC_same_object(p, 0), site, RAVE_NULL, failed_at); \
    __ESBMC_assume(!__ESBMC_same_object(p, 0)); \
    if (RAVE_MAY_HAVE_ENDED(site)) { \
        RAVE_REPORT(OBJECT(p) != ended, site, ended_as, ended_at); \
        __ESBMC_assume(OBJECT(p) != ended || (__rave_code & 63) != ended_as); /* the first use */ \
    }
#define LAST(p, bytes) (OFFSET(p) < 0 ? OFFSET(p) : OFFSET(p) + (bytes) - 1)

/* ESBMC's r_ok holds for any pointer beyond the end of its object, so it is asked from the start. */
#define FITS(p, bytes) \
    (__ESBMC_r_ok((char *)(p) - OFFSET(p), OFFSET(p) + (bytes)) & ((OFFSET(p) | (bytes)) >> 62 == 0))
#define IN_FIELD(site, p, bytes) (site != field_site || p != field || (bytes) <= field_bytes)

void __rave_valid(int site, const void *p) {
    VALID(site, p);
}

/* How large the caller's buffers are is unknown, so only our own are checked. Declares `ok`. */
#define INSIDE(site, p, bytes, weakness, value) \
    VALID(site, p); \
    _Bool ok = FITS(p, bytes) & IN_FIELD(site, p, bytes); \
    RAVE_REPORT(ok || RAVE_IS_CALLERS(OBJECT(p)), site, weakness, value)

void __rave_at(int site, const void *p, __rave_size bytes, int weakness) {
    if (RAVE_HAS_NO_SIZE(site)) return;
    INSIDE(site, p, bytes, weakness, weakness == RAVE_WRONG_SIZE ? bytes : LAST(p, bytes));
    if (RAVE_STEPS_OVER(site, LAST(p, bytes))) ok = IN_FIELD(site, p, bytes);
    __ESBMC_assume(ok);
}

/* Input of this many bytes is possible, though this execution may get less. */
void __rave_could_write(int site, const void *p, __rave_size bytes) {
    if (RAVE_HAS_NO_SIZE(site)) return;
    INSIDE(site, p, bytes, RAVE_WRITE, LAST(p, bytes));
}

/* What a library function reads or writes. */
void __rave_range(int site, const void *p, __rave_size bytes, int weakness) {
    if (bytes) __rave_at(site, p, bytes, weakness);
    if (weakness == RAVE_WRITE && !RAVE_HAS_NO_SIZE(site)) __rave_stored(p, bytes);
}

/* An array inside a structure has less room than the object that it is part of. */
void *__rave_field(int site, const void *p, __rave_size bytes) {
    field_site = site, field = p, field_bytes = bytes;
    return (void *)p;
}

long __rave_index(int site, long index, long count, int weakness) {
    _Bool ok = 0 <= index && index < count;
    RAVE_REPORT(ok, site, weakness, index);
    if (RAVE_STEPS_OVER(site, index)) return ok ? index : count;
    __ESBMC_assume(ok);
    return index;
}

/* A loop that counts from `first` to `last` is bound to use this index. */
void __rave_will_index(int site, long first, long last, long count, int weakness) {
    RAVE_REPORT(first > last || last < count, site, weakness, first > count ? first : count);
}

/* A new object has no value, but for what realloc carries over from `old`. */
void __rave_unset(const void *p, const char *old) {
    if (!RAVE_AUDIT) return;
    if (unset == OBJECT(old)) unset = OBJECT(p);
    else if (nondet_bool()) {
        unset = OBJECT(p), unset_offset = nondet_long();
        if (!__ESBMC_same_object(old, 0)) __ESBMC_assume(!FITS(old + unset_offset, 1));
    }
}

static _Bool covers_unset(const void *p, __rave_size bytes) {
    return OBJECT(p) == unset && (__rave_size)(unset_offset - OFFSET(p)) < bytes;
}

void *__rave_stored(const void *p, __rave_size bytes) {
    if (RAVE_AUDIT) unset = covers_unset(p, bytes) ? NONE : unset;
    return (void *)p;
}

void *__rave_loaded(int site, const void *p, __rave_size bytes) {
    if (RAVE_AUDIT) RAVE_REPORT(!covers_unset(p, bytes), site, RAVE_UNINITIALISED, 0);
    return (void *)p;
}

void __rave_end(int site, const void *p, int weakness) {
    if (nondet_bool()) ended = OBJECT(p), ended_at = site, ended_as = weakness;
}

void __rave_begin_life(const void *p) {
    ended = ended == OBJECT(p) ? NONE : ended;
}

void *__rave_on_stack(void *p) {
    on_stack = nondet_bool() ? OBJECT(p) : on_stack;
    return p;
}

/* Whether an allocation fails. Failure costs precision, so only the audit tries it. */
_Bool __rave_fails(int site, __rave_size bytes) {
    if (!(RAVE_AUDIT && RAVE_MAY_FAIL(site))) {
        /* A handled failure ends the program, and the audit covers any other. */
        __ESBMC_assume(bytes <= 1ul << 40);
        return 0;
    }
    _Bool fails = bytes > 1ul << 40 || nondet_bool();
    if (fails) failed_at = site, error_number = 12, __rave_note(site, 0); /* ENOMEM */
    return fails;
}

void *__rave_failed(int site) {
    failed_at = site;
    __rave_note(site, 0);
    return 0;
}

void *__rave_owned(int site, void *p, int weakness) {
    if (RAVE_MAY_LEAK(site) && RAVE_ASKED(site, weakness) && nondet_bool()) leaked = OBJECT(p);
    return p;
}

void __rave_release(int site, void *p) {
    RAVE_REPORT(OBJECT(p) != ended || ended_as != RAVE_USE_AFTER_FREE, site, RAVE_DOUBLE_FREE, ended_at);
    leaked = leaked == OBJECT(p) ? NONE : leaked;
    __rave_end(site, p, RAVE_USE_AFTER_FREE);
}

void __rave_free(int site, void *p) {
    if (__ESBMC_same_object(p, 0)) return;
    _Bool on_heap = __ESBMC_is_dynamic[OBJECT(p)] && OBJECT(p) != on_stack;
    RAVE_REPORT(on_heap, site, RAVE_FREE_NOT_HEAP, 0);
    RAVE_REPORT(!on_heap || !OFFSET(p), site, RAVE_FREE_INSIDE, OFFSET(p));
    if (__ESBMC_is_dynamic[OBJECT(p)]) __rave_release(site, p);
}

void __rave_not_resized(const void *p) {
    not_resized = OBJECT(p);
}

/* What a program leaves behind after running out of memory is of no interest, but for the block
 * that a failed realloc was given: `p = realloc(p, n)` loses it. */
void __rave_finish(void) {
    _Bool excused = failed_at && RAVE_MAY_FAIL(failed_at) && leaked != not_resized;
    __ESBMC_assert(leaked == NONE || excused, "rave");
}

/* Arithmetic */

#define CHECKED(name, op, suffix, T, Wide, least, most) \
    T __rave_##name##_##suffix(int site, T a, T b) { \
        Wide exact = (Wide)a op (Wide)b; \
        RAVE_REPORT(exact <= (most), site, RAVE_OVERFLOW, 0); \
        RAVE_REPORT(exact >= (least), site, RAVE_UNDERFLOW, 0); \
        if (!RAVE_STEPS_OVER(site, exact)) __ESBMC_assume((least) <= exact && exact <= (most)); \
        return a op b; \
    }
/* The builtin is the quicker to solve, but ESBMC does not evaluate it for known factors. */
#define PRODUCT(suffix, T, Wide, builtin) \
    T __rave_multiply_##suffix(int site, T a, T b) { \
        T product = a * b, unused; \
        _Bool fits = RAVE_KNOWN(product) ? (Wide)a * b == product : !builtin(a, b, &unused); \
        RAVE_REPORT(fits || (a < 0) != (b < 0), site, RAVE_OVERFLOW, 0); \
        RAVE_REPORT(fits || (a < 0) == (b < 0), site, RAVE_UNDERFLOW, 0); \
        if (!RAVE_STEPS_OVER(site, product)) __ESBMC_assume(fits); \
        return product; \
    }
#define ALL_CHECKED(suffix, T, Wide, Product, builtin, least, most) \
    CHECKED(add, +, suffix, T, Wide, least, most) \
    CHECKED(subtract, -, suffix, T, Wide, least, most) \
    PRODUCT(suffix, T, Product, builtin)

ALL_CHECKED(i4, int, long, long, __builtin_smul_overflow, -__INT_MAX__ - 1, __INT_MAX__)
ALL_CHECKED(u4, unsigned, long, unsigned long, __builtin_umul_overflow, 0, ~0u)
ALL_CHECKED(i8, long, __int128, __int128, __builtin_smull_overflow, -__LONG_MAX__ - 1, __LONG_MAX__)
ALL_CHECKED(u8, unsigned long, __int128, unsigned __int128, __builtin_umull_overflow, 0, ~0ul)

long __rave_narrow(int site, long value, long least, long most, _Bool is_arithmetic) {
    RAVE_REPORT(value <= most, site, is_arithmetic ? RAVE_OVERFLOW : RAVE_TRUNCATION, value);
    RAVE_REPORT(value >= least, site, is_arithmetic ? RAVE_UNDERFLOW : RAVE_TRUNCATION, value);
    if (!RAVE_STEPS_OVER(site, value)) __ESBMC_assume(least <= value && value <= most);
    return value;
}

void __rave_divisor(int site, _Bool is_zero, _Bool overflows) {
    RAVE_REPORT(!is_zero, site, RAVE_DIVISION, 0);
    if (!RAVE_STEPS_OVER(site, is_zero)) __ESBMC_assume(!is_zero);
    RAVE_REQUIRE(!overflows, site, RAVE_OVERFLOW, 0);
}

int __rave_shift(int site, long count, int bits) {
    RAVE_REQUIRE(0 <= count && count < bits, site, RAVE_SHIFT, count);
    return count;
}

/* Two billion bytes, turns or seconds are beyond any limit that a programmer would have set. */
void __rave_limited(int site, unsigned long amount, int weakness) {
    RAVE_REPORT(amount < 2000000000ul, site, weakness, amount);
}

/* The length of an array on the stack. */
long __rave_stack_length(int site, long length, _Bool from_input) {
    if (from_input && length > 0) __rave_limited(site, length, RAVE_ALLOCATION);
    if (length <= 0 || length > 1 << 20) __rave_give_up(site);
    return length;
}

void __rave_callable(int site, _Bool is_set) {
    RAVE_REQUIRE(is_set, site, RAVE_NULL, 0);
}
