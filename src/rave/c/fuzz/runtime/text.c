/* The primitives of string.h and ctype.h. */
#include "sandbox.h"

#define IS_UNSET(pointer, at) BYTES((pointer) + SHADOW)[at]

word __rave_reads(word pointer, word length) {
    READS(pointer, length);
    return 0;
}

word __rave_writes(word pointer, word length) {
    WRITES(pointer, length);
    return 0;
}

word __rave_apart(word a, word a_length, word b, word b_length) {
    long distance = b - a;
    if (distance < (long)a_length && -distance < (long)b_length) FAIL(OVERLAP);
    return 0;
}

word memmove(word to, word from, word length) {
    if (!length) return to;
    READS(from, length);
    WRITES(to, length);
    __wasm_copy(to, from, length);
    __wasm_copy(to + SHADOW, from + SHADOW, length);
    SPEND(30 + length / 4);
    return to;
}

word memcpy(word to, word from, word length) { return memmove(to, from, length); }

word memset(word to, int value, word length) {
    if (!length) return to;
    WRITES(to, length);
    __wasm_fill(to, value, length);
    __wasm_fill(to + SHADOW, 0, length);
    SPEND(30 + length / 6);
    return to;
}

/* How many bytes come before a zero or `stop`, up to `most`. */
static word length_until(word text, byte stop, word most) {
    word room = __rave_room(text), end = room < most ? room : most, at = 0;
    byte is_unset = 0;
    for (; at < end; at++) {
        byte each = BYTES(text)[at];
        is_unset |= IS_UNSET(text, at);
        if (!each | (each == stop)) break;
    }
    if (is_unset) __rave_notice();
    if (at == room && room < most) __rave_bad_access(FAULT_READ, text + at);
    return at;
}

word strnlen(word text, word most) { return length_until(text, 0, most); }
word strlen(word text) { return length_until(text, 0, -1); }
word __rave_reads_text(word text) { return strlen(text); }

/* Keeps both sides of a comparison, so that the fuzzer can put the one in the other's place. */
static word log_texts(word a, word b, word most, int are_strings) {
    word slot = TEXTS + WORD(TEXT_COMPARISONS)++ % TEXT_SLOTS * 2 * TEXT_BYTES;
    for (int side = 0; side < 2; side++, a = b, slot += TEXT_BYTES) {
        word room = __rave_room(a), length = 0;
        for (; length < most && length < room && length < TEXT_BYTES - 1; length++)
            if (!(BYTES(slot)[1 + length] = BYTES(a)[length]) && are_strings) break;
        BYTES(slot)[0] = length;
    }
    return 0;
}

/* The program compares the bytes at these addresses, most likely in a loop of its own. */
word __rave_log_bytes(word a, word b) { return log_texts(a, b, -1, 1); }

word __rave_find(word text, int stop) { return length_until(text, stop, -1); }

static int compare(word a, word b, word most, int ignores_case) {
    word room = __rave_room(a), other = __rave_room(b);
    if (WORD(LOGS_TEXTS)) log_texts(a, b, most, 1);
    for (word at = 0; at < most; at++) {
        if (at == room || at == other) return __rave_bad_access(FAULT_READ, (at == room ? a : b) + at);
        if (IS_UNSET(a, at) | IS_UNSET(b, at)) __rave_notice();
        int x = BYTES(a)[at], y = BYTES(b)[at];
        if (ignores_case) x += 32 * (x - 'A' < 26u), y += 32 * (y - 'A' < 26u);
        if (x != y || !x) return x - y;
    }
    return 0;
}

int __rave_compare(word a, word b, word most) { return compare(a, b, most, 0); }
int strcmp(word a, word b) { return compare(a, b, -1, 0); }
int strcoll(word a, word b) { return compare(a, b, -1, 0); }

/* These three have shared models. The ones here also log what they compare. */
int strncasecmp(word a, word b, word most) { return compare(a, b, most, 1); }

int memcmp(word a, word b, word length) {
    if (!length) return 0;
    READS(a, length);
    READS(b, length);
    if (WORD(LOGS_TEXTS)) log_texts(a, b, length, 0);
    for (word at = 0; at < length; at++) {
        if (IS_UNSET(a, at) | IS_UNSET(b, at)) __rave_notice();
        if (BYTES(a)[at] != BYTES(b)[at]) return BYTES(a)[at] - BYTES(b)[at];
    }
    return 0;
}

word strstr(word text, word wanted) {
    word length = strlen(wanted), available = strlen(text);
    if (WORD(LOGS_TEXTS)) log_texts(text, wanted, -1, 1);
    for (word at = 0; at + length <= available; at++) {
        word same = 0;
        while (same < length && BYTES(text)[at + same] == BYTES(wanted)[same]) same++;
        if (same == length) return text + at;
    }
    return 0;
}

word __rave_span(word text, word members, int inside) {
    word count = strlen(members), room = __rave_room(text);
    for (word at = 0;; at++) {
        if (at == room) return __rave_bad_access(FAULT_READ, text + at);
        if (IS_UNSET(text, at)) __rave_notice();
        word member = 0;
        while (member < count && BYTES(members)[member] != BYTES(text)[at]) member++;
        if (!BYTES(text)[at] || (member < count) != !!inside) return at;
    }
}

#define BETWEEN(first, last) (c - (first) <= (unsigned)((last) - (first)))
#define LETTER (BETWEEN('A', 'Z') | BETWEEN('a', 'z'))
#define CLASS(name, test, result)               \
    int name(int c) {                           \
        if (!BETWEEN(-128, 255)) FAIL(CHARACTER); \
        return (test) * result;                 \
    }

CLASS(isupper, BETWEEN('A', 'Z'), 0x100)
CLASS(islower, BETWEEN('a', 'z'), 0x200)
CLASS(isalpha, LETTER, 0x400)
CLASS(isdigit, BETWEEN('0', '9'), 0x800)
CLASS(isxdigit, BETWEEN('0', '9') | BETWEEN('a', 'f') | BETWEEN('A', 'F'), 0x1000)
CLASS(isspace, BETWEEN('\t', '\r') | (c == ' '), 0x2000)
CLASS(isprint, BETWEEN(32, 126), 0x4000)
CLASS(isgraph, BETWEEN(33, 126), 0x8000)
CLASS(isblank, (c == ' ') | (c == '\t'), 1)
CLASS(iscntrl, BETWEEN(0, 31) | (c == 127), 2)
CLASS(ispunct, BETWEEN(33, 126) & !LETTER & !BETWEEN('0', '9'), 4)
CLASS(isalnum, LETTER | BETWEEN('0', '9'), 8)

int tolower(int c) { return c + 32 * BETWEEN('A', 'Z') + 256 * BETWEEN(-128, -2); }
int toupper(int c) { return c - 32 * BETWEEN('a', 'z') + 256 * BETWEEN(-128, -2); }
