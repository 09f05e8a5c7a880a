/* wchar.h and wctype.h, in the C locale, where only ASCII converts */
#include "rave.h"

typedef struct FILE FILE;
extern FILE *stdin, *stdout;
void *malloc(size_t), *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t);
void free(void *);
int feof(FILE *), fgetc(FILE *), fputc(int, FILE *), ungetc(int, FILE *);
int vfwprintf(FILE *, const wchar_t *, va_list), vfwscanf(FILE *, const wchar_t *, va_list);
long strtol(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
double strtod(const char *, char **);

enum { ILLEGAL_SEQUENCE = 84 };

size_t wcsnlen(const wchar_t *text, size_t most) {
    size_t length = 0;
    while (length < most && text[length]) length++;
    return length;
}

size_t wcslen(const wchar_t *text) { return wcsnlen(text, -1); }
wchar_t *wmemcpy(wchar_t *to, const wchar_t *from, size_t n) { return memcpy(to, from, 4 * n); }
wchar_t *wmemmove(wchar_t *to, const wchar_t *from, size_t n) { return memmove(to, from, 4 * n); }
wchar_t *wcscpy(wchar_t *to, const wchar_t *from) { return wmemcpy(to, from, wcslen(from) + 1); }

wchar_t *wmemset(wchar_t *to, wchar_t character, size_t count) {
    __rave_writes(to, 4 * count);
    for (size_t at = 0; at < count; at++) to[at] = character;
    return to;
}

wchar_t *wcsncpy(wchar_t *to, const wchar_t *from, size_t size) {
    size_t length = wcsnlen(from, size), copied = length + (length < size);
    __rave_apart(to, 4 * copied, from, 4 * copied);
    wmemset(to + length, 0, size - length);
    return wmemcpy(to, from, length);
}

wchar_t *wcsncat(wchar_t *to, const wchar_t *from, size_t most) {
    wchar_t *end = to + wcslen(to);
    size_t length = wcsnlen(from, most);
    __rave_apart(end, 4 * (length + 1), from, 4 * (length + (length < most)));
    wmemcpy(end, from, length);
    end[length] = 0;
    return to;
}

wchar_t *wcscat(wchar_t *to, const wchar_t *from) { return wcsncat(to, from, -1); }

wchar_t *wcsdup(const wchar_t *text) {
    wchar_t *copy = malloc(4 * (wcslen(text) + 1));
    return copy ? wcscpy(copy, text) : NULL;
}

int wcsncmp(const wchar_t *a, const wchar_t *b, size_t most) {
    for (size_t at = 0; at < most; at++) {
        if (a[at] != b[at]) return a[at] < b[at] ? -1 : 1;
        if (!a[at]) break;
    }
    return 0;
}

int wcscmp(const wchar_t *a, const wchar_t *b) { return wcsncmp(a, b, -1); }
int wcscoll(const wchar_t *a, const wchar_t *b) { return wcscmp(a, b); }

int wmemcmp(const wchar_t *a, const wchar_t *b, size_t count) {
    for (size_t at = 0; at < count; at++)
        if (a[at] != b[at]) return a[at] < b[at] ? -1 : 1;
    return 0;
}

wchar_t *wmemchr(const wchar_t *text, wchar_t wanted, size_t count) {
    for (size_t at = 0; at < count; at++)
        if (text[at] == wanted) return (wchar_t *)text + at;
    return NULL;
}

wchar_t *wcschr(const wchar_t *text, wchar_t wanted) {
    while (*text && *text != wanted) text++;
    return *text == wanted ? (wchar_t *)text : NULL;
}

wchar_t *wcsrchr(const wchar_t *text, wchar_t wanted) {
    for (size_t at = wcslen(text) + 1; at--;)
        if (text[at] == wanted) return (wchar_t *)text + at;
    return NULL;
}

size_t wcsspn(const wchar_t *text, const wchar_t *members) {
    size_t at = 0;
    while (text[at] && wcschr(members, text[at])) at++;
    return at;
}

size_t wcscspn(const wchar_t *text, const wchar_t *members) {
    size_t at = 0;
    while (!wcschr(members, text[at])) at++;
    return at;
}

wchar_t *wcspbrk(const wchar_t *text, const wchar_t *members) {
    text += wcscspn(text, members);
    return *text ? (wchar_t *)text : NULL;
}

wchar_t *wcsstr(const wchar_t *text, const wchar_t *wanted) {
    size_t length = wcslen(wanted);
    do {
        if (!wcsncmp(text, wanted, length)) return (wchar_t *)text;
    } while (*text++);
    return NULL;
}

wchar_t *wcstok(wchar_t *text, const wchar_t *separators, wchar_t **rest) {
    if (!text && !(text = *rest)) return NULL;
    text += wcsspn(text, separators);
    wchar_t *end = wcspbrk(text, separators);
    if (end) *end++ = 0;
    *rest = end;
    return *text ? text : NULL;
}

static int illegal(void) { return __rave_refuse(ILLEGAL_SEQUENCE); }

unsigned btowc(int byte) { return (unsigned)byte < 128 ? byte : -1; }
int wctob(unsigned character) { return btowc(character); }
int mbsinit(const void *state) { return 1; }
size_t __ctype_get_mb_cur_max(void) { return 1; }

int mbtowc(wchar_t *to, const char *from, size_t most) {
    if (!from) return 0;
    if (!most) return -1;
    if (*from < 0) return illegal();
    if (to) *to = *from;
    return *from != 0;
}

int wctomb(char *to, wchar_t character) {
    if (!to) return 0;
    if ((unsigned)character > 127) return illegal();
    *to = character;
    return 1;
}

int mblen(const char *text, size_t most) { return mbtowc(NULL, text, most); }
long mbrtowc(wchar_t *to, const char *from, size_t n, void *state) { return n ? mbtowc(to, from, n) : -2; }
long wcrtomb(char *to, wchar_t character, void *state) { return to ? wctomb(to, character) : 1; }

long mbstowcs(wchar_t *to, const char *from, size_t most) {
    size_t at = 0;
    for (; !to || at < most; at++) {
        int taken = mbtowc(to ? to + at : NULL, from + at, 1);
        if (taken <= 0) return taken ? -1 : at;
    }
    return at;
}

long wcstombs(char *to, const wchar_t *from, size_t most) {
    size_t at = 0;
    for (char ignored; !to || at < most; at++) {
        if (wctomb(to ? to + at : &ignored, from[at]) < 0) return -1;
        if (!from[at]) break;
    }
    return at;
}

/* For the caller to free. A character beyond ASCII becomes one that no number has. */
static char *narrowed(const wchar_t *text) {
    size_t length = wcslen(text);
    char *copy = __rave_reserve(length + 1);
    for (size_t at = 0; at <= length; at++) copy[at] = (unsigned)text[at] < 128 ? text[at] : '?';
    return copy;
}

#define PARSE(name, type, call, ...)                                      \
    type name(const wchar_t *text, wchar_t **end, ##__VA_ARGS__) {        \
        char *copy = narrowed(text), *stop;                               \
        type result = call;                                               \
        if (end) *end = (wchar_t *)text + (stop - copy);                  \
        free(copy);                                                       \
        return result;                                                    \
    }
PARSE(wcstol, long, strtol(copy, &stop, base), int base)
PARSE(wcstoll, long, strtol(copy, &stop, base), int base)
PARSE(wcstoul, long, strtoul(copy, &stop, base), int base)
PARSE(wcstod, double, strtod(copy, &stop))

int vswscanf(const wchar_t *text, const wchar_t *format, va_list rest) {
    char *copy = narrowed(text);
    for (const wchar_t *each = text; *each; each++)
        if (*each >> 7) __rave_approximate("wide characters beyond ASCII that are scanned");
    int count = __rave_scan(copy, format, rest, 1);
    free(copy);
    return count;
}

int vswprintf(wchar_t *to, size_t size, const wchar_t *format, va_list rest) {
    char *text;
    size_t length = __rave_print(&text, format, rest, 1), at = 0;
    if (length == -1) return free(text), -1;
    for (; at < length && at + 1 < size; at++) to[at] = (unsigned char)text[at];
    /* What does not fit is cut off without a terminator. */
    if (length < size || size == 1) to[at] = 0;
    free(text);
    __rave_check_size(to, 4 * size);
    return length < size ? length : -1;
}

int swprintf(wchar_t *to, size_t size, const wchar_t *format, ...) {
    FORWARD(format, vswprintf(to, size, format, rest));
}

int swscanf(const wchar_t *text, const wchar_t *format, ...) {
    FORWARD(format, vswscanf(text, format, rest));
}

int fwprintf(FILE *to, const wchar_t *format, ...) { FORWARD(format, vfwprintf(to, format, rest)); }
int fwscanf(FILE *from, const wchar_t *format, ...) { FORWARD(format, vfwscanf(from, format, rest)); }
int wscanf(const wchar_t *format, ...) { FORWARD(format, vfwscanf(stdin, format, rest)); }

int fgetwc(FILE *stream) {
    int byte = fgetc(stream);
    return byte > 127 ? illegal() : byte;
}

int getwc(FILE *stream) { return fgetwc(stream); }
int getwchar(void) { return fgetwc(stdin); }
int ungetwc(int character, FILE *stream) { return ungetc(character, stream); }

/* What does not convert is written as a question mark. */
int putwc(wchar_t character, FILE *stream) { return fputc(character >> 7 ? '?' : character, stream) < 0 ? -1 : character; }

int fputwc(wchar_t character, FILE *stream) { return putwc(character, stream); }
int putwchar(wchar_t character) { return putwc(character, stdout); }

int fwide(FILE *stream, int mode) {
    __rave_descriptor(stream);
    __rave_leave_out("what fwide does to a stream");
    return __rave_guess(-1, 1);
}

int fputws(const wchar_t *text, FILE *stream) {
    while (*text)
        if (putwc(*text++, stream) < 0) return -1;
    return 1;
}

wchar_t *fgetws(wchar_t *line, int size, FILE *stream) {
    int length = 0, character = 0;
    while (length + 1 < size && character != '\n' && (character = fgetwc(stream)) >= 0)
        line[length++] = character;
    if (size < 1 || (size > 1 && !length) || (character < 0 && !feof(stream))) return NULL;
    line[length] = 0;
    return line;
}

#define CLASS(name, narrow) \
    int narrow(int);        \
    int name(unsigned character) { return character < 128 ? narrow(character) : 0; }
CLASS(iswalnum, isalnum)
CLASS(iswalpha, isalpha)
CLASS(iswblank, isblank)
CLASS(iswcntrl, iscntrl)
CLASS(iswdigit, isdigit)
CLASS(iswgraph, isgraph)
CLASS(iswlower, islower)
CLASS(iswprint, isprint)
CLASS(iswpunct, ispunct)
CLASS(iswspace, isspace)
CLASS(iswupper, isupper)
CLASS(iswxdigit, isxdigit)

unsigned towlower(unsigned character) { return character + 32 * (character - 'A' < 26); }
unsigned towupper(unsigned character) { return character - 32 * (character - 'a' < 26); }
