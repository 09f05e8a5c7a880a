/* A caller of a library. It makes the calls that a script lists: see entries/script.py. */
#include "rave.h"

long read(int, void *, size_t);
void *memcpy(void *, const void *, size_t);

enum { END = -1, NO_CALL = -2, MOST_CALLS = 80, MOST_ARGUMENTS = 16, READ_AND_WRITE = 2, ELEMENTS = 16 };
enum { NUMBER, BUFFER, TEXT, OPEN_BUFFER, LENGTH, BUFFER_END, SPACE, OBJECT, UNSET, ZEROED, RESULT, ELEMENT, CALLBACK, STREAM, SOCKET, RECORD };
enum { ALWAYS, IF_ZERO, IF_NOT_ZERO, IF_NOT_NEGATIVE };
enum { IGNORES, COMPARES, READS, WRITES, KINDS, ARITIES = 7 };

static long at;
static void *objects[MOST_CALLS], *elements[ELEMENTS], *made, **result_cell;
static char *latest_buffer;
static int lacks_object, peer, counted_by[KINDS][ARITIES];

/* What a callback of this kind does. The count of bytes comes just after their buffer. */
static long answer(int kind, int arity, void **given) {
    int count = counted_by[kind][arity];
    if (kind == COMPARES) {
        long ranks[2] = {(long)given[0], (long)given[1]};
        for (int each = 0; each < ELEMENTS; each++)
            for (int side = 0; side < 2; side++)
                if (given[side] == elements[each]) ranks[side] = each;
        return (ranks[0] > ranks[1]) - (ranks[0] < ranks[1]);
    }
    if (kind == IGNORES) return 0;
    long length = (long)given[count] & 0xFFFFFFFF;
    if (kind == WRITES) return length ? __rave_reads(given[count - 1], length), length : 0;
    if (!peer) peer = __rave_channel(RAVE_PEER);
    return read(peer, given[count - 1], length);
}

#define CALLBACK_OF(kind, arity, parameters, ...) \
    static long kind##arity parameters { return answer(kind, arity, (void *[]){__VA_ARGS__}); }
#define define_callbacks(kind)                                                                    \
    CALLBACK_OF(kind, 0, (void), 0)                                                        \
    CALLBACK_OF(kind, 1, (void *a), a)                                                     \
    CALLBACK_OF(kind, 2, (void *a, void *b), a, b)                                         \
    CALLBACK_OF(kind, 3, (void *a, void *b, void *c), a, b, c)                             \
    CALLBACK_OF(kind, 4, (void *a, void *b, void *c, void *d), a, b, c, d)                 \
    CALLBACK_OF(kind, 5, (void *a, void *b, void *c, void *d, void *e), a, b, c, d, e)     \
    CALLBACK_OF(kind, 6, (void *a, void *b, void *c, void *d, void *e, void *f), a, b, c, d, e, f)
#define ALL(kind) {kind##0, kind##1, kind##2, kind##3, kind##4, kind##5, kind##6}

define_callbacks(IGNORES) define_callbacks(COMPARES) define_callbacks(READS) define_callbacks(WRITES)
static void *const callbacks[KINDS][ARITIES] = {ALL(IGNORES), ALL(COMPARES), ALL(READS), ALL(WRITES)};

static void *argument(void) {
    long kind = __rave_word(at), a = __rave_word(at + 1), b = __rave_word(at + 2);
    at += 3;
    switch (kind) {
    case BUFFER: return latest_buffer = __rave_callers(a, b, 1);
    case TEXT: return __rave_callers(a, 1, 1);
    case OPEN_BUFFER: return __rave_callers(a, b, 0);
    case LENGTH: return (void *)(__rave_part_length(a) / b);
    case BUFFER_END: return latest_buffer + __rave_part_length(a) / b * b;
    case SPACE: return __rave_callers(-1, a, 0);
    case OBJECT: return lacks_object |= !objects[a] || !__rave_is_alive(objects[a]), objects[a];
    case UNSET: return made = __rave_unset(a);
    case ZEROED: return made = __rave_callers(-1, a, 1);
    case RESULT: return result_cell = __rave_callers(-1, b, 0);
    case ELEMENT: return elements[a] = elements[a] && __rave_is_alive(elements[a]) ? elements[a] : __rave_callers(-1, b, 0);
    case CALLBACK: return counted_by[a % KINDS][b] = a / KINDS, callbacks[a % KINDS][b];
    case STREAM: return __rave_stream(__rave_given_file(), READ_AND_WRITE);
    case SOCKET: return (void *)(long)__rave_channel(RAVE_PEER);
    case RECORD: {
        char *record = __rave_callers(-1, a, 0);
        while (b--) {
            long offset = __rave_word(at), size = __rave_word(at + 1);
            at += 2;
            void *value = argument();
            if (size == sizeof value) *(void **)(record + offset) = value;
            else memcpy(record + offset, &value, size);
        }
        return record;
    }
    }
    return (void *)a;
}

/* A call is left out if an object that it needs was not made or is gone, or its precondition fails. */
void __rave_run_calls(void) {
    for (int call = 0; __rave_word(at) != END; call++) {
        long function = __rave_word(at), success = __rave_word(at + 1), count = __rave_word(at + 2);
        long precondition = __rave_word(at + 3);
        void *arguments[MOST_ARGUMENTS];
        at += 4, lacks_object = 0, made = result_cell = NULL;
        for (int index = 0; index < count; index++) arguments[index] = argument();
        if (lacks_object || (precondition != NO_CALL && !__rave_invoke(precondition, arguments, call))) continue;
        void *result = function == NO_CALL ? NULL : __rave_invoke(function, arguments, call);
        int has_failed = success == IF_ZERO ? result != 0 : success == IF_NOT_ZERO ? !result : success == IF_NOT_NEGATIVE && (long)result < 0;
        objects[call] = has_failed ? NULL : made ? made : result_cell ? *result_cell : result;
    }
}
