/* Objects: the heap, fields, the stack, and what goes wrong with them. */
#include "sandbox.h"

enum { LARGEST_WHOLE = 6 << 20, PART_OF_LARGE = 1 << 16, FIELD_SLOTS = 4096, NO_MEMORY = 12 };

static word next_address = HEAP, dynamic_objects;

word __rave_bad_access(word site, word pointer) {
    word number = NUMBER(pointer) ^ OBJECT(NUMBER(pointer))->link;
    int is_dynamic = number < FIRST_ON_STACK, kind = is_dynamic ? DETAILS_OF(number)->kind : LASTING;
    Object *object = OBJECT(number);
    /* An offset of about 4 GiB carries into the number, which then is a later object's or nobody's. */
    int is_stray = number >= WORD(FIRST_DYNAMIC) + dynamic_objects || (int)(pointer - object->start) < -8;
    if (is_dynamic && is_stray) kind = LASTING;
    if (kind == PARTIAL || kind == UNSIZED) STOP(GIVEN_UP);
    if (pointer + 65536 < 2 * 65536) FAIL(NULL);
    if (kind == FREED) FAIL(USE_AFTER_FREE);
    if (number < FIRST_GLOBAL) FAIL(WILD);
    if (!is_dynamic && !object->readable) FAIL(DANGLING);
    if (!object->writable && (unsigned)pointer - object->start < object->readable - 8l) FAIL(READ_ONLY);
    WORD(FAULT) = site < FIRST_SITE ? site : FAULT_OF_SITE;
    STOP(FAULTED);
}

/* The library has used what is not set. That counts for the user's call. */
word __rave_notice(void) {
    if (!BYTES(KNOWN_SITES)[WORD(LIBRARY_CALL)]) WORD(NOTICED) = WORD(LIBRARY_CALL);
    return *BYTES(COVERAGE) = 0;
}

/* How many bytes may be read from there on. */
word __rave_room(word pointer) {
    Object *object = OBJECT(NUMBER(pointer));
    word offset = (unsigned)pointer - object->start;
    return offset < object->readable ? object->readable - offset : 0;
}

/* Its bytes are zero and set. No address is used twice in a run. */
word __rave_allocate(word size, int kind) {
    if (size > LARGEST_WHOLE) size = PART_OF_LARGE, kind = PARTIAL;
    word number = WORD(FIRST_DYNAMIC) + dynamic_objects++, start = next_address;
    next_address += (size + 16) & -16;
    if (number >= FIRST_ON_STACK || next_address > HEAP + HEAP_BYTES) STOP(GIVEN_UP);
    Object *object = OBJECT(number);
    object->start = start, object->link = 0, object->readable = object->writable = size;
    DETAILS_OF(number)->kind = kind, DETAILS_OF(number)->next_field = 0;
    __wasm_fill(start, 0, size);
    __wasm_fill(start + SHADOW, 0, size);
    SPEND(60 + size / 3);
    return number << 32 | start;
}

static word unset(word block) {
    __wasm_fill(block + SHADOW, 1, OBJECT(NUMBER(block))->readable);
    return block;
}

word malloc(word size) {
    return size >> 37 ? __rave_refuse(NO_MEMORY) + 1 : unset(__rave_allocate(size, ON_HEAP));
}

word calloc(word count, word size) {
    word total;
    if (__builtin_mul_overflow(count, size, &total) || total >> 37) return __rave_refuse(NO_MEMORY) + 1;
    return __rave_allocate(total, ON_HEAP);
}

word __rave_reserve(word size) { return unset(__rave_allocate(size, ON_HEAP)); }
word __rave_handle(word size) { return __rave_allocate(size, HANDLE); }
word __rave_lasting(word size) { return __rave_allocate(size, LASTING); }
word __rave_hand_over(word block) { return block; }
word __rave_stand_in_object(word original) { return __rave_allocate(4096, UNSIZED); }
word __rave_unset(word size) { return unset(__rave_allocate(size, ON_HEAP)); }

static word end(word number) {
    /* What the library does to a caller's object of unknown size is never its fault. */
    if (DETAILS_OF(number)->kind != UNSIZED) DETAILS_OF(number)->kind = FREED;
    for (; number; number = DETAILS_OF(number)->next_field)
        OBJECT(number)->readable = OBJECT(number)->writable = 0;
    return 0;
}

static word releasable(word pointer) {
    word number = NUMBER(pointer) ^ OBJECT(NUMBER(pointer))->link;
    int kind = number < FIRST_ON_STACK && number >= WORD(FIRST_DYNAMIC) ? DETAILS_OF(number)->kind : LASTING;
    if (kind == FREED) FAIL(DOUBLE_FREE);
    if (kind == UNSIZED && !OBJECT(number)->readable) STOP(GIVEN_UP);
    if (kind == LASTING || kind == HANDLE) FAIL(FREE_NOT_HEAP);
    if ((unsigned)pointer != OBJECT(number)->start && kind != UNSIZED) FAIL(FREE_INSIDE);
    return number;
}

word free(word pointer) { return pointer ? end(releasable(pointer)) : 0; }

word realloc(word pointer, word size) {
    if (!pointer) return malloc(size);
    word number = releasable(pointer);
    if (!size) return end(number);
    word block = malloc(size), kept = OBJECT(number)->readable;
    if (!block) return 0;
    if (kept > OBJECT(NUMBER(block))->readable) kept = OBJECT(NUMBER(block))->readable;
    __wasm_copy(block, OBJECT(number)->start, kept);
    __wasm_copy(block + SHADOW, OBJECT(number)->start + SHADOW, kept);
    return end(number), block;
}

word __rave_is_held(word handle) {
    if (NUMBER(handle) < FIRST_ON_STACK && DETAILS_OF(NUMBER(handle))->kind == FREED) FAIL(DOUBLE_FREE);
    return 0;
}

word __rave_release(word handle) {
    __rave_is_held(handle);
    READS(handle, 0);
    return NUMBER(handle) >= WORD(FIRST_DYNAMIC) && NUMBER(handle) < FIRST_ON_STACK ? end(NUMBER(handle)) : 0;
}

int __rave_is_alive(word pointer) { return __rave_room(pointer) != 0; }

/* The same address, good only for the `size` bytes from there on. */
word __rave_within_field(word pointer, word size) {
    word number = NUMBER(pointer) ^ OBJECT(NUMBER(pointer))->link;
    unsigned start = pointer, *cached = (unsigned *)FIELD_CACHE + (start >> 2 ^ start >> 14) % FIELD_SLOTS;
    word field = *cached, next = WORD(FIRST_DYNAMIC) + dynamic_objects;
    Object *object = OBJECT(field), *whole = OBJECT(number);
    if (field < next && object->start == start && object->readable == size && (field ^ object->link) == number)
        return field << 32 | start;
    if ((word)(start - whole->start) + size > whole->readable || next > FIRST_ON_STACK / 2) return pointer;
    *cached = field = next, dynamic_objects++;
    object = OBJECT(field);
    object->start = start, object->link = field ^ number;
    object->readable = size, object->writable = whole->writable ? size : 0;
    DETAILS_OF(field)->next_field = 0;
    if (number >= WORD(FIRST_DYNAMIC) && number < FIRST_ON_STACK) {
        DETAILS_OF(field)->next_field = DETAILS_OF(number)->next_field;
        DETAILS_OF(number)->next_field = field;
    }
    return field << 32 | start;
}

/* For `alloca`, and an array of variable length. */
word __rave_grow(word count, word size) {
    word pointer = WORD(TOP), total = count * size;
    if (count > STACK_BYTES || (unsigned)pointer + total > STACK + STACK_BYTES) FAIL(STACK);
    if (NUMBER(pointer) > MAX_OBJECTS - 4096) STOP(GIVEN_UP);
    Object *object = OBJECT(NUMBER(pointer));
    object->start = pointer, object->link = 0, object->readable = object->writable = total;
    WORD(TOP) += (1l << 32) + ((total + 15) & -16);
    SPEND(total / 8);
    return unset(pointer);
}

/* From the sandbox's own memory to the program's. */
word __rave_deliver(word to, word from, word length) {
    WRITES(to, length);
    __wasm_copy(to, from, length);
    __wasm_fill(to + SHADOW, 0, length);
    SPEND(30 + length / 4);
    return to;
}

word __rave_put(word to, word value, word size) {
    WRITES(to, size);
    for (word at = 0; at < size; at++) BYTES(to)[at] = value >> 8 * at, BYTES(to + SHADOW)[at] = 0;
    return 0;
}

/* With these offsets a `va_list` has no argument left in a register, and takes all from memory. */
word __rave_va_start(word list, word rest) {
    *(word *)list = 176l << 32 | 48, *(word *)(list + 8) = rest, *(word *)(list + 16) = 0;
    return __wasm_fill(list + SHADOW, 0, 24);
}

word __rave_setjmp(word buffer, word frame, word label) {
    __rave_put(buffer, frame, 8), __rave_put(buffer + 8, label, 8);
    return __rave_put(buffer + 16, WORD(TOP), 8);
}

word longjmp(word buffer, int value) {
    READS(buffer, 24);
    WORD(JUMP_FRAME) = *(word *)buffer, WORD(JUMP_LABEL) = *(word *)(buffer + 8);
    WORD(JUMP_TOP) = *(word *)(buffer + 16), WORD(JUMP_VALUE) = value ? value : 1;
    STOP(JUMPING);
}

word _longjmp(word buffer, int value) { return longjmp(buffer, value); }
word siglongjmp(word buffer, int value) { return longjmp(buffer, value); }
