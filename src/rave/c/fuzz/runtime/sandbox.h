/* The sandbox's side of the library: the primitives of libc/models/rave.h, and the functions that
   the exact engine has in Python. The models in C are the same for both engines.

   This code is not checked. It takes the program's pointers as words, and checks them itself. The
   names in capitals that are not defined here come from ../wasm/layout.py. A primitive that is not
   defined does nothing and gives zero, and so no call ever fails. */
#include <stdarg.h>

typedef unsigned long word;
typedef unsigned char byte;
typedef struct { unsigned start, link, readable, writable; } Object;
typedef struct { unsigned kind, next_field; } Details;
typedef struct { unsigned start, length; } Part;

/* An object is PARTIAL if it is larger than the memory that it has. Nobody knows the size of an
   UNSIZED one, which is a caller's. */
enum { LASTING, ON_HEAP, HANDLE, PARTIAL, UNSIZED, FREED };
enum { EOF = -1 };

#define WORD(name) (*(long *)AT_##name)
#define BYTES(address) ((byte *)(word)(address))
#define NUMBER(pointer) ((pointer) >> 32 & (MAX_OBJECTS - 1))
#define OBJECT(number) ((Object *)TABLE + (number))
#define DETAILS_OF(number) ((Details *)DETAILS + (number))
#define PART(index) ((Part *)PARTS + (index))
#define SPEND(fuel) (WORD(FUEL) -= (fuel))

/* Ends the function, and all that have called it. */
#define STOP(state) return WORD(STATE) = state, 0
#define FAIL(fault) return WORD(FAULT) = FAULT_##fault, WORD(STATE) = FAULTED, 0
#define CHECK(pointer, length, limit, fault)                                               \
    do {                                                                                   \
        Object *object = OBJECT(NUMBER(pointer));                                          \
        word offset = (unsigned)(pointer) - object->start;                                 \
        if ((length) > object->limit || offset + (length) > object->limit)                 \
            __rave_bad_access(FAULT_##fault, pointer);                                     \
    } while (0)
#define READS(pointer, length) CHECK(pointer, length, readable, READ)
#define WRITES(pointer, length) CHECK(pointer, length, writable, WRITE)

/* Gives the result of `call`, which has the arguments after `format` as `rest`. */
#define FORWARD(call)       \
    va_list rest;           \
    va_start(rest, format); \
    return call

/* In runtime.wat. A call of these is not followed by a test of whether the run has stopped. */
word __wasm_copy(word to, word from, word length), __wasm_fill(word to, int value, word length);
word __wasm_run(void), __wasm_has_new_coverage(word seen);

word __rave_bad_access(word site, word pointer), __rave_notice(void), __rave_refuse(int error);
word __rave_allocate(word size, int kind), __rave_deliver(word to, word from, word length);
word __rave_put(word to, word value, word size), __rave_room(word pointer);
word __rave_release(word pointer), __rave_output(word stream, word from, word length);
word malloc(word size), realloc(word pointer, word size), strlen(word text), strnlen(word text, word most);
int fgetc(word stream), ungetc(int character, word stream), __rave_descriptor(word stream);
extern word stdin, stdout;
extern int __rave_errno;
