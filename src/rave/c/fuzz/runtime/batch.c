/* Run one input after another, until one does something new. */
#include "sandbox.h"

enum { FUEL_TO_START = 1500, LEAST_DEEPER = 512 };

/* A count, and then the length and the bytes of each part. */
#define TAKE_PARTS(record)                                                         \
    do {                                                                           \
        word at = (record) + 4;                                                    \
        WORD(PART_COUNT) = *(unsigned *)(record);                                  \
        for (long part = 0; part < WORD(PART_COUNT); part++) {                     \
            PART(part)->start = at + 4, PART(part)->length = *(unsigned *)at;      \
            at += 4 + *(unsigned *)at;                                             \
        }                                                                          \
    } while (0)

/* As `Outcome` in ../sandbox.py. */
static word note_outcome(long state) {
    word path = 0, lost = state == FAULTED || state == TIMED_OUT;
    for (long at = 0; at < WORD(COUNTERS); at += 8) {
        word entered = *(word *)(COVERAGE + at), wanted = *(word *)(WANTED + at);
        if (entered) path = (path + at + (entered ^ entered >> 29)) * 0x9E3779B97F4A7C15, path ^= path >> 32;
        if (wanted & ~entered)
            for (; wanted; wanted >>= 8, entered >>= 8) lost += (byte)wanted && !(byte)(wanted & entered);
    }
    word *outcome = (word *)WORD(OUTCOME);
    outcome[0] = path, outcome[1] = lost, outcome[2] = WORD(COST);
    WORD(OUTCOME) += 3 * sizeof(word);
    return WORD(SPENT) += 2 * WORD(COUNTERS);
}

/* Each item takes the place of one part of the record at INPUT, or without a part of all of it.
   It stops after an item that is new, and then gives true, or when the fuel is spent. */
long __rave_batch(void) {
    long replaced = WORD(REPLACED_PART);
    if (replaced >= 0) TAKE_PARTS((word)INPUT);
    while (WORD(ITEMS_LEFT) && WORD(SPENT) < WORD(MOST_SPENT)) {
        word item = WORD(ITEM), length = *(unsigned *)WORD(ITEM_LENGTHS);
        WORD(ITEM) += length, WORD(ITEM_LENGTHS) += 4, WORD(ITEMS_LEFT)--;
        if (replaced < 0) TAKE_PARTS(item);
        else PART(replaced)->start = item, PART(replaced)->length = length;
        __wasm_fill(COVERAGE, 0, WORD(COUNTERS));
        *BYTES(COVERAGE) = 1;
        __wasm_copy(DATA, PRISTINE, WORD(VARIABLE_BYTES));
        __wasm_fill(DATA + SHADOW, 0, WORD(VARIABLE_BYTES));
        WORD(STATE) = WORD(FAULT) = WORD(SITE) = WORD(CALLER) = WORD(NOTICED) = 0;
        WORD(STREAMS_USED) = WORD(TEXT_COMPARISONS) = WORD(CALLS_MADE) = 0;
        WORD(TOP) = WORD(DEEPEST) = (long)FIRST_ON_STACK << 32 | STACK;
        WORD(FUEL) = WORD(FUEL_OF_RUN);
        __wasm_run();
        WORD(COST) = WORD(FUEL_OF_RUN) - WORD(FUEL) + FUEL_TO_START + length / 4;
        WORD(COST) += WORD(COUNTERS) / 4 + WORD(VARIABLE_BYTES) / 6;
        WORD(SPENT) += WORD(COST), WORD(RUNS)++;
        long is_new = __wasm_has_new_coverage(*BYTES(COVERAGE) ? SEEN_SOUNDLY : SEEN), depth = (unsigned)WORD(DEEPEST) - STACK;
        if (WORD(OUTCOME)) {
            long state = WORD(STATE); /* a call that ends in another state would end this function too */
            WORD(STATE) = RUNNING, note_outcome(state), WORD(STATE) = state;
        }
        if (WORD(STATE) == FAULTED) {
            word slot = (WORD(SITE) * FAULT_HASH + 2 * WORD(FAULT) + *BYTES(COVERAGE)) * FAULT_HASH + WORD(CALLER);
            is_new = WORD(SITE) && !BYTES(KNOWN_FAULTS)[slot % FAULT_SLOTS];
        } else if (WORD(STATE) != TIMED_OUT && depth > WORD(DEPTH_RECORD) * 3 / 2 + LEAST_DEEPER) {
            is_new = 1;
        }
        if (is_new || (unsigned)WORD(NOTICED)) return 1;
    }
    return 0;
}
