/* What instrumented code and the library models share. ESBMC reads it before every file.
 *
 * A run picks one question at its start: __rave_code names a candidate and a weakness, or a cut.
 * Every check asserts that it is not the answer, so a counterexample says which check failed, and
 * the search rules a question out with one assumption.
 *
 * ESBMC takes variables of one name within one macro call for the same variable. So the macros
 * that the user's code is passed to must not declare one whose type varies.
 *
 * settings.h, which is written for each run, has the weaknesses' numbers and the bounds.
 */
#ifndef RAVE_H
#define RAVE_H
#include "settings.h"

typedef __SIZE_TYPE__ __rave_size;
typedef __WCHAR_TYPE__ __rave_wide;
extern int __rave_code, __rave_x, __rave_nesting, __rave_no_result;
extern long __rave_value;
extern char __rave_streams[3], *__rave_environment[];
extern unsigned long __rave_callers[];
int __ESBMC_builtin_constant_p(int);

/* Whether symbolic execution knows the value. Known values cost the solver nothing. */
#define RAVE_KNOWN(x) (__rave_x = (int)(x), __ESBMC_builtin_constant_p(__rave_x))
#define RAVE_UNROLL _Pragma("unroll")
#define RAVE_ASKED(site, what) (__rave_code == (site) * 64 + (what))
#define RAVE_REPORT(ok, site, what, value) \
    __ESBMC_assert((ok) || !RAVE_ASKED(site, what) || __rave_value != (long)(value), "rave")

/* Executions end at their first flaw, so that its consequences are not reported too. */
#define RAVE_REQUIRE(ok, site, what, value) \
    ({ _Bool __rave_ok = (ok); RAVE_REPORT(__rave_ok, site, what, value); __ESBMC_assume(__rave_ok); })

/* A flaw that no input avoids would hide all that follows. Once reported, it is stepped over. */
#define RAVE_STEPS_OVER(site, operand) (RAVE_REPORTED(site) && RAVE_KNOWN(operand))

/* Where `reached` holds, some executions are left out, so the verdict cannot be `safe`. The
 * undefined function makes ESBMC log that it came by, which tells the search what to deepen. */
#define RAVE_LEAVES_OUT(reached, site, bound) ({ \
    if (!RAVE_KNOWN(reached) || (reached)) __rave_met_##bound##_##site(); \
    RAVE_REPORT(!(reached), site, RAVE_##bound, 0); })

/* The same, and this execution is one of them. */
#define RAVE_CUT(reached, site, bound) (RAVE_LEAVES_OUT(reached, site, bound), __ESBMC_assume(!(reached)))

/* `p[i]`, such that ESBMC knows the offset if it knows `i`. */
#define RAVE_NTH(p, i) (*({ (p) + (i); }))

/* An access to objects of at least `least` bytes. At a known offset within them, the solver is
 * spared its reasoning about the address space. */
#define RAVE_WITHIN(site, p, bytes, weakness, least) ({ \
    __rave_x = (__rave_size)__ESBMC_POINTER_OFFSET(p) <= (least) - (bytes); \
    if (__ESBMC_builtin_constant_p(__rave_x) & __rave_x) __rave_valid(site, p); \
    else __rave_at(site, p, bytes, weakness); })

/* A loop's condition. Turns that depend on input are bounded apart from those that do not. */
#define RAVE_LOOP(site, endless, ...) ({ \
    int __rave_again = !!(__VA_ARGS__); \
    if ((endless || !RAVE_KNOWN(__rave_again)) && ++__rave_open_##site > RAVE_OPEN_##site) { \
        RAVE_CUT(__rave_again, site, OPEN); \
        __rave_again = 0; \
    } else if (++__rave_turns_##site > RAVE_TURNS_##site) { \
        RAVE_CUT(__rave_again, site, TURNS); \
        __rave_again = 0; \
    } \
    __rave_again; })

/* Whether a loop over a string stops after `c`: at a known terminator, or once its variable `open`
 * has counted too many unknown characters. */
#define RAVE_ENOUGH(c) (RAVE_KNOWN(c) ? !(c) : ++open > RAVE_ELEMENTS)

/* The solver is far slower at a product of more than 32 bits than at shifts. */
#define RAVE_TIMES(x, radix) \
    ((radix) == 10 ? ((x) << 3) + ((x) << 1) : (radix) == 16 ? (x) << 4 : (x) * (radix))

#define RAVE_AMONG(c, set) ((c) > 0 && ((set) >> ((c) & 127) & 1))

/* Store only if `live`. Written as a choice of values, it spares the solver a choice of arrays. */
#define RAVE_STORE(place, live, value) ({ \
    _Bool __rave_stores = (live); \
    __auto_type __rave_stored_value = (value); \
    if (!RAVE_KNOWN(__rave_stores)) place = __rave_stores ? __rave_stored_value : place; \
    else if (__rave_stores) place = __rave_stored_value; })

/* Up to `count` turns of a model's loop. `live` says whether turn `i` is really taken. */
#define RAVE_UP_TO(i, count, live, body) { \
    unsigned __rave_open = 0; \
    RAVE_UNROLL for (__rave_size i = 0;; i++) { \
        _Bool live = i < (count); \
        if (RAVE_KNOWN(live) ? !live : ++__rave_open > RAVE_ELEMENTS || i > RAVE_LARGEST) { \
            RAVE_CUT(live, 0, STRING); \
            break; \
        } \
        if (i > RAVE_LARGEST) { RAVE_CUT(live, 0, MODEL); break; } \
        body; \
    } }

/* `count` stores. A known count, the usual case, needs none of the care that an unknown one does. */
#define RAVE_FILL(i, count, to, value) { \
    __rave_size __rave_stores_due = (count); \
    __auto_type __rave_place = (to); \
    if (RAVE_KNOWN(__rave_stores_due) && __rave_stores_due <= RAVE_LARGEST) { \
        RAVE_UNROLL for (__rave_size i = 0; i < __rave_stores_due; i++, __rave_place++) { \
            __auto_type __rave_element = (value); \
            *__rave_place = __rave_element; \
        } \
    } else RAVE_UP_TO(i, __rave_stores_due, __rave_live, \
                      (RAVE_STORE(*__rave_place, __rave_live, value), __rave_place++)) }

/* memcpy and memmove, an element at a time, so that pointers and numbers stay whole. */
#define RAVE_COPY(site, T, may_overlap, to, from, bytes) ({ \
    T *__rave_to = (void *)(to), *__rave_from = (void *)(from); \
    __rave_size __rave_bytes = (bytes); \
    __rave_range(site, __rave_from, __rave_bytes, RAVE_READ); \
    __rave_range(site, __rave_to, __rave_bytes, RAVE_WRITE); \
    __rave_size __rave_count = __rave_bytes / sizeof(T); \
    if (may_overlap) { \
        T *__rave_saved = malloc((__rave_count + 1) * sizeof(T)); \
        RAVE_FILL(__rave_i, __rave_count, __rave_saved, *__rave_from++); \
        __rave_from = __rave_saved; \
    } \
    RAVE_FILL(__rave_i, __rave_count, __rave_to, *__rave_from++); \
    if (sizeof(T) > 1 && __rave_bytes % sizeof(T)) __rave_give_up(site); \
    (void *)__rave_to; })

/* realloc: as many elements as both blocks have. */
#define RAVE_CARRY_OVER(T, to, from, bytes) ({ \
    T *__rave_to = (void *)(to), *__rave_from = (void *)(from); \
    if (!__ESBMC_same_object(__rave_from, 0)) \
        RAVE_FILL(__rave_i, (bytes) / sizeof(T), __rave_to, *__rave_from++); })

/* A scalar that may be read before it is set. */
#define RAVE_IS_SET(site, flag, variable, is_pointer) ({ \
    RAVE_REPORT(flag, site, RAVE_UNINITIALISED, 0); \
    if (!is_pointer && !flag && RAVE_STEPS_OVER(site, flag)) variable = 1, flag = 1; \
    __ESBMC_assume(flag); })

void *malloc(__rave_size);

#include "prototypes.h"
#endif
