/* Threads and mutexes, under one schedule: a thread runs to its end as soon as it is created.
 *
 * That is a real schedule, so its flaws are real, but it is not all of them. Two mutexes, which
 * the run may choose freely, are watched.
 */
#include "rave.h"

#define KEY(p) (__ESBMC_POINTER_OBJECT(p) << 32 | __ESBMC_POINTER_OFFSET(p))

static int self = 1, threads = 1, held, held_by_others;
static unsigned long first, second;
static int first_owner, first_at, ordered_by, ordered_at;
static _Bool holds_second, chosen;

static void choose(void) {
    if (!chosen) first = nondet_ulong(), second = nondet_ulong(), chosen = 1;
}

void __rave_unlocked_at_end(void) {
    RAVE_REPORT(first_owner != self, first_at, RAVE_STILL_LOCKED, 0);
}

int __rave_spawn(int site, unsigned long *thread, void *(*start)(void *), void *argument) {
    int creator = self, creators = held, others = held_by_others;
    __rave_approximate(site);
    __rave_range(site, thread, sizeof *thread, RAVE_WRITE);
    *thread = self = ++threads;
    held_by_others += held, held = 0;
    start(argument);
    __rave_unlocked_at_end();
    self = creator, held_by_others = others + held, held = creators;
    return 0;
}

int __rave_pthread_join(int site, unsigned long thread, void **result) {
    if (!__ESBMC_same_object(result, 0)) __rave_give_up(site);
    ordered_by = ordered_by == thread ? 0 : ordered_by;
    return 0;
}

int __rave_pthread_mutex_init(int site, void *mutex, const void *attributes) {
    __rave_range(site, mutex, 1, RAVE_WRITE);
    return 0;
}

int __rave_pthread_mutex_destroy(int site, void *mutex) {
    __rave_valid(site, mutex);
    if (KEY(mutex) == first) __rave_unlocked_at_end();
    return 0;
}

int __rave_pthread_mutex_lock(int site, void *mutex) {
    __rave_valid(site, mutex);
    choose();
    if (held_by_others) __rave_give_up(site); /* this thread might have to wait */
    _Bool is_first = KEY(mutex) == first, is_second = !is_first && KEY(mutex) == second;
    if (RAVE_MUTEXES_ARE_PLAIN) RAVE_REQUIRE(!is_first || !first_owner, site, RAVE_RELOCK, first_at);
    else if (is_first && first_owner) __rave_give_up(site);
    if (held == 1 && self > 1) {
        RAVE_REPORT(!(is_first && holds_second && ordered_by && ordered_by != self), site, RAVE_DEADLOCK, ordered_at);
        if (is_second && first_owner) ordered_by = self, ordered_at = site;
    }
    if (is_first) first_owner = self, first_at = site;
    holds_second = holds_second || is_second;
    held++;
    return 0;
}

int __rave_pthread_mutex_trylock(int site, void *mutex) {
    if (held) __rave_give_up(site);
    return __rave_pthread_mutex_lock(site, mutex);
}

int __rave_pthread_mutex_unlock(int site, void *mutex) {
    __rave_valid(site, mutex);
    choose();
    _Bool is_first = KEY(mutex) == first;
    RAVE_REPORT(!is_first || first_owner == self, site, RAVE_NOT_LOCKED, 0);
    first_owner = is_first ? 0 : first_owner;
    holds_second = holds_second && KEY(mutex) != second;
    held -= held > 0;
    return 0;
}
