/* string.h and strings.h */
#include "rave.h"

void *malloc(size_t);
void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
size_t strlen(const char *);
size_t strnlen(const char *, size_t);
int tolower(int);

char *stpcpy(char *to, const char *from) {
    size_t length = strlen(from);
    memcpy(to, from, length + 1);
    __rave_apart(to, length + 1, from, length + 1);
    return to + length;
}

char *strcpy(char *to, const char *from) {
    stpcpy(to, from);
    return to;
}

char *stpncpy(char *to, const char *from, size_t size) {
    size_t length = strnlen(from, size), copied = length + (length < size);
    __rave_writes(to, size);
    __rave_apart(to, copied, from, copied);
    memset(to, 0, size);
    memcpy(to, from, length);
    return to + length;
}

char *strncpy(char *to, const char *from, size_t size) {
    stpncpy(to, from, size);
    return to;
}

char *strcat(char *to, const char *from) {
    stpcpy(to + strlen(to), from);
    return to;
}

char *strncat(char *to, const char *from, size_t most) {
    char *end = to + strlen(to);
    size_t length = strnlen(from, most);
    __rave_writes(end, length + 1);
    __rave_apart(end, length + 1, from, length + (length < most));
    memcpy(end, from, length);
    end[length] = 0;
    return to;
}

size_t strlcpy(char *to, const char *from, size_t size) {
    size_t length = strlen(from);
    if (size) {
        size_t kept = length < size ? length : size - 1;
        memcpy(to, from, kept);
        to[kept] = 0;
    }
    return length;
}

size_t strlcat(char *to, const char *from, size_t size) {
    size_t used = strnlen(to, size);
    return used + strlcpy(to + used, from, size - used);
}

/* What does not fit is cut off without a terminator. */
size_t strxfrm(char *to, const char *from, size_t size) {
    size_t length = strlen(from);
    if (size) memcpy(to, from, length < size ? length + 1 : size);
    return length;
}

char *strndup(const char *text, size_t most) {
    size_t length = strnlen(text, most);
    char *copy = malloc(length + 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = 0;
    }
    return copy;
}

char *strdup(const char *text) { return strndup(text, -1); }

int strncmp(const char *a, const char *b, size_t most) { return __rave_compare(a, b, most); }

int strncasecmp(const char *a, const char *b, size_t most) {
    for (size_t at = 0; at < most; at++) {
        int difference = tolower((unsigned char)a[at]) - tolower((unsigned char)b[at]);
        if (difference || !a[at]) return difference;
    }
    return 0;
}

int strcasecmp(const char *a, const char *b) { return strncasecmp(a, b, -1); }

int memcmp(const void *first, const void *second, size_t length) {
    const unsigned char *a = first, *b = second;
    __rave_reads(a, length);
    __rave_reads(b, length);
    for (size_t at = 0; at < length; at++)
        if (a[at] != b[at]) return a[at] - b[at];
    return 0;
}

int bcmp(const void *a, const void *b, size_t length) { return memcmp(a, b, length); }
void bzero(void *block, size_t length) { memset(block, 0, length); }
void explicit_bzero(void *block, size_t length) { memset(block, 0, length); }
void bcopy(const void *from, void *to, size_t length) { memmove(to, from, length); }

void *mempcpy(void *to, const void *from, size_t length) {
    return (char *)memcpy(to, from, length) + length;
}

void *memchr(const void *block, int byte, size_t length) {
    const unsigned char *bytes = block;
    for (size_t at = 0; at < length; at++)
        if (bytes[at] == (unsigned char)byte) return (void *)(bytes + at);
    return NULL;
}

void *memrchr(const void *block, int byte, size_t length) {
    const unsigned char *bytes = block;
    while (length--)
        if (bytes[length] == (unsigned char)byte) return (void *)(bytes + length);
    return NULL;
}

void *memccpy(void *to, const void *from, int byte, size_t most) {
    const char *found = memchr(from, byte, most);
    char *end = mempcpy(to, from, found ? found - (const char *)from + 1 : most);
    return found ? end : NULL;
}

void *memmem(const void *block, size_t length, const void *wanted, size_t size) {
    for (size_t at = 0; at + size <= length; at++)
        if (!memcmp((const char *)block + at, wanted, size)) return (char *)block + at;
    return NULL;
}

char *strchrnul(const char *text, int byte) { return (char *)text + __rave_find(text, byte); }

char *strchr(const char *text, int byte) {
    char *found = strchrnul(text, byte);
    return *found == (char)byte ? found : NULL;
}

char *strrchr(const char *text, int byte) { return memrchr(text, byte, strlen(text) + 1); }
char *index(const char *text, int byte) { return strchr(text, byte); }
char *rindex(const char *text, int byte) { return strrchr(text, byte); }
size_t strspn(const char *text, const char *members) { return __rave_span(text, members, 1); }
size_t strcspn(const char *text, const char *members) { return __rave_span(text, members, 0); }

char *strpbrk(const char *text, const char *members) {
    text += strcspn(text, members);
    return *text ? (char *)text : NULL;
}

char *strstr(const char *text, const char *wanted) {
    size_t length = strlen(wanted), available = strlen(text);
    for (size_t at = 0; at + length <= available; at++) {
        size_t same = 0;
        while (same < length && text[at + same] == wanted[same]) same++;
        if (same == length) return (char *)text + at;
    }
    return NULL;
}

char *strcasestr(const char *text, const char *wanted) {
    size_t length = strlen(wanted);
    do {
        if (!strncasecmp(text, wanted, length)) return (char *)text;
    } while (*text++);
    return NULL;
}

char *strtok_r(char *text, const char *separators, char **rest) {
    if (!text) text = *rest;
    text += strspn(text, separators);
    if (!*text) {
        *rest = text;
        return NULL;
    }
    char *end = text + strcspn(text, separators);
    if (*end) *end++ = 0;
    *rest = end;
    return text;
}

char *strtok(char *text, const char *separators) {
    static char *rest;
    return strtok_r(text, separators, &rest);
}

char *strsep(char **rest, const char *separators) {
    char *text = *rest;
    if (!text) return NULL;
    char *end = text + strcspn(text, separators);
    *rest = *end ? end + 1 : NULL;
    if (*end) *end = 0;
    return text;
}

/* GNU's, from string.h. With libgen.h the name stands for the next one. */
char *basename(const char *path) {
    const char *slash = strrchr(path, '/');
    return (char *)(slash ? slash + 1 : path);
}

char *__xpg_basename(char *path) {
    if (!path) return ".";
    size_t length = strlen(path);
    if (!length) return ".";
    if (strspn(path, "/") == length) return path + length - 1;
    while (path[length - 1] == '/') path[--length] = 0;
    char *slash = strrchr(path, '/');
    return slash && slash[1] ? slash + 1 : path;
}

char *dirname(char *path) {
    if (!path) return ".";
    if (path[0] == '/' && path[1] == '/' && !path[2]) return path;
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/') length--;
    while (length && path[length - 1] != '/') length--;
    if (!length) return ".";
    size_t with_slashes = length;
    while (length > 1 && path[length - 1] == '/') length--;
    /* POSIX lets exactly two slashes at the start have a meaning of their own. */
    path[length == 1 && path[0] == '/' && with_slashes == 2 ? 2 : length] = 0;
    return path;
}

int ffs(int value) { return __builtin_ffs(value); }
int isascii(int character) { return !(character & ~127); }
int toascii(int character) { return character & 127; }
