/* The start and the end of a run, its caller, and what else comes from outside. Where the exact
   engine has a choice, this gives what that one tries first, so that a replay goes the same way. */
#include "sandbox.h"

enum { NOW = 1800000000, NAME_LENGTH = 9, MOST_HANDLERS = 32, PAST_THE_LAST_ITEM = 3 };

int __rave_errno;
static word (*handlers[MOST_HANDLERS])(void);
static int handler_count, items_asked_for;
static long seconds_passed;

/* The user's entry point. */
int __rave_entry();

word __rave_callers(long part, word zeros, int is_sized) {
    word length = part < 0 ? 0 : PART(FIRST_TEXT + part)->length;
    word block = __rave_allocate(length + zeros, is_sized ? ON_HEAP : UNSIZED);
    return length ? __rave_deliver(block, PART(FIRST_TEXT + part)->start, length) : block;
}

word __rave_part_length(long part) { return PART(FIRST_TEXT + part)->length; }
long __rave_word(long index) { return ((long *)(word)PART(SCRIPT_PART)->start)[index]; }

word exit(int status) {
    while (handler_count) handlers[--handler_count]();
    STOP(ENDED);
}

word __rave_run_program(void) {
    long count = WORD(PART_COUNT) - FIRST_TEXT + 1;
    word arguments = __rave_allocate(8 * count + 8, LASTING);
    *(word *)arguments = __rave_deliver(__rave_allocate(NAME_LENGTH + 1, LASTING), (word) "zzzzzzzzz", NAME_LENGTH);
    for (long at = 1; at < count; at++) {
        word length = 0, text = PART(FIRST_TEXT + at - 1)->start;
        while (length < __rave_part_length(at - 1) && BYTES(text)[length]) length++;
        ((word *)arguments)[at] = __rave_deliver(__rave_allocate(length + 1, LASTING), text, length);
    }
    return exit(__rave_entry(count, arguments, __rave_allocate(8, UNSIZED)));
}

word __rave_run_fuzz_target(void) {
    word length = PART(0)->length;
    WORD(STREAMS_USED) = 1;
    return __rave_entry(__rave_deliver(__rave_allocate(length, ON_HEAP), PART(0)->start, length), length);
}

int atexit(word (*handler)(void)) {
    if (handler_count == MOST_HANDLERS) STOP(GIVEN_UP);
    return handlers[handler_count++] = handler, 0;
}

word abort(void) { STOP(ENDED); }
word _exit(int status) { STOP(ENDED); }
word _Exit(int status) { STOP(ENDED); }
word quick_exit(int status) { STOP(ENDED); }
word __rave_stop(void) { STOP(ENDED); }
word __assert_fail(void) { FAIL(ASSERTION); }

/* After these, no flaw could be proved. */
word __rave_doubt(void) { STOP(GIVEN_UP); }
word __rave_approximate(word what) { STOP(GIVEN_UP); }
word __rave_stand_in_used(void) { STOP(GIVEN_UP); }
word __rave_stand_in_stop(void) { STOP(GIVEN_UP); }
word __rave_guess_pointer(void) { STOP(GIVEN_UP); }
word __rave_guess_string(void) { STOP(GIVEN_UP); }

word __rave_accepts(int condition, long argument) {
    if (!condition) FAIL(ARGUMENT);
    return 0;
}

word __errno_location(void) { return (word)&__rave_errno; }
word __rave_refuse(int error) { return __rave_errno = error, -1; }
word __rave_fail(word function) { return __rave_refuse(5); }
word getenv(word name) { return strlen(name), 0; }
word secure_getenv(word name) { return getenv(name); }
word strerror(int error) { return (word) "Input/output error"; }
word gai_strerror(int error) { return strerror(error); }
word hstrerror(int error) { return strerror(error); }
word __rave_current_folder(void) { return (word) "aaa"; }
int __rave_recognise_ipv4(word text, word address) { return -1; }
int __rave_is_fixed(word text) { return 1; }
long __rave_any(long lowest, long highest, long usual) { return usual < lowest ? lowest : usual > highest ? highest : usual; }
long __rave_usually(long lowest, long highest, long usual) { return __rave_any(lowest, highest, usual); }
long __rave_guess(long lowest, long highest) { return __rave_any(lowest, highest, 0); }
int __rave_one_of(word listed) { return *BYTES(listed); }

int __rave_more(void) {
    if (++items_asked_for > MORE_ITEMS + PAST_THE_LAST_ITEM) STOP(ENDED);
    return items_asked_for <= MORE_ITEMS;
}

word memset(word to, int value, word length);
word __rave_any_bytes(word buffer, word length) { return memset(buffer, 'a', length); }
word __rave_guess_bytes(word buffer, word length) { return memset(buffer, 0, length); }

word __rave_any_text(word buffer, word shortest, word longest) {
    word length = shortest > 3 ? shortest : longest < 3 ? longest : 3;
    return memset(buffer, 'a', length), __rave_put(buffer + length, 0, 1), length;
}

word __rave_any_string(word shortest, word longest) {
    word text = __rave_allocate(shortest + 4, LASTING);
    return __rave_any_text(text, shortest, longest), text;
}

long __rave_tick(int clock, long unit, word fraction) {
    if (fraction) __rave_put(fraction, 0, 8);
    return (clock ? clock == 1 ? 1000 : 0 : NOW) + seconds_passed;
}

long __rave_pass_time(long seconds, long nanoseconds) { return seconds_passed += seconds + (nanoseconds > 0); }

/* A thread runs to its end as soon as it is started. */
word __rave_start(word (*function)(word), word argument) { return function(argument), 1; }
int pthread_join(word thread, word result) { return result ? __rave_put(result, 0, 8) : 0; }
word pthread_self(void) { return 0; }
int sched_yield(void) { return 0; }

word __rave_wait_while(word place, int value) {
    READS(place, 4);
    if (*(int *)place == value) STOP(GIVEN_UP);
    return 0;
}

/* glibc's generator, which adds the numbers from 3 and 31 places before. */
static unsigned history[32], drawn;

static unsigned step(void) {
    unsigned next = history[(drawn - 31) % 32] + history[(drawn - 3) % 32];
    return history[drawn++ % 32] = next;
}

word srand(unsigned seed) {
    long number = (int)(seed ? seed : 1);
    for (drawn = 0; drawn < 31; drawn++, number = (16807 * number % 2147483647 + 2147483647) % 2147483647) history[drawn] = number;
    for (; drawn < 34; drawn++) history[drawn % 32] = history[(drawn - 31) % 32];
    while (drawn < 344) step();
    return 0;
}

word srandom(unsigned seed) { return srand(seed); }
int rand(void) { return (drawn ? 0 : srand(1)), step() >> 1; }
long random(void) { return rand(); }
