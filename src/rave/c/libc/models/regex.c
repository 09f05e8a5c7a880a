/* regex.h. What a pattern matches is not known. */
#include <regex.h>

#include "rave.h"

void *memset(void *, int, size_t);
size_t strlen(const char *), strlcpy(char *, const char *, size_t);

int regcomp(regex_t *compiled, const char *pattern, int flags) {
    __rave_reads_text(pattern);
    memset(compiled, 0, sizeof *compiled);
    int is_doubtful = !__rave_is_fixed(pattern) && __rave_guess(0, 1);
    if (is_doubtful || __rave_fails("regcomp")) return __rave_guess(REG_BADPAT, REG_ERPAREN);
    compiled->no_sub = !!(flags & REG_NOSUB);
    compiled->buffer = __rave_handle(1);
    compiled->re_nsub = __rave_guess(0, 1 << 24);
    return 0;
}

int regexec(const regex_t *compiled, const char *text, size_t count, regmatch_t *matches, int flags) {
    __rave_reads(compiled->buffer, 1);
    long length = strlen(text);
    if (__rave_guess(0, 1)) return REG_NOMATCH;
    for (size_t at = 0; at < count && !compiled->no_sub; at++) {
        /* A group that took no part has -1 for both. */
        long start = __rave_guess(at ? -1 : 0, 1 << 24), end = start + (start >= 0) * __rave_guess(0, 1 << 24);
        __rave_assume(end <= length);
        matches[at] = (regmatch_t){start, end};
    }
    return 0;
}

void regfree(regex_t *compiled) {
    if (compiled->buffer) __rave_release(compiled->buffer);
    compiled->buffer = NULL;
}

size_t regerror(int error, const regex_t *compiled, char *text, size_t size) {
    return strlcpy(text, __rave_guess_string(7, 40, "^"), size) + 1;
}
