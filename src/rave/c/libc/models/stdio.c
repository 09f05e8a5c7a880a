/* stdio.h, over the streams of ../stdio/ */
#include <errno.h>
#include <fcntl.h>

#include "rave.h"

typedef struct FILE FILE;
extern FILE *stdin, *stdout, *stderr;
int fflush(FILE *), fseek(FILE *, long, int), vfprintf(FILE *, const char *, va_list);
int vfscanf(FILE *, const char *, va_list), fputs(const char *, FILE *);
void clearerr(FILE *), free(void *);
long getdelim(char **, size_t *, int, FILE *), ftell(FILE *), write(int, const void *, size_t);
long lseek(int, long, int);
char *strcpy(char *, const char *);

enum { UNBUFFERED = 2 };

FILE *fopen(const char *path, const char *mode) {
    int flags = __rave_flags(mode);
    int descriptor = flags < 0 ? -1 : __rave_open(path, flags);
    return descriptor < 0 ? NULL : __rave_stream(descriptor, flags);
}

FILE *fdopen(int descriptor, const char *mode) {
    int flags = __rave_flags(mode);
    return flags < 0 ? NULL : __rave_stream(descriptor, flags);
}

/* The old file is closed even if the new one cannot be opened. */
FILE *freopen(const char *path, const char *mode, FILE *stream) {
    __rave_descriptor(stream);
    int flags = __rave_flags(mode);
    if (!path) {
        __rave_approximate("a stream whose mode freopen changes");
        return __rave_fails("freopen") ? NULL : stream;
    }
    int descriptor = flags < 0 ? -1 : __rave_open(path, flags);
    __rave_reopen(stream, descriptor);
    return descriptor < 0 ? NULL : stream;
}

FILE *tmpfile(void) { return __rave_stream(__rave_channel(RAVE_NEW_FILE), O_RDWR); }

FILE *fmemopen(void *buffer, size_t size, const char *mode) {
    int flags = __rave_flags(mode);
    if (flags < 0) return NULL;
    if (flags != O_RDONLY || !buffer) __rave_approximate("what is written to a stream in memory");
    else __rave_leave_out("later changes to the buffer of a stream in memory");
    int descriptor = __rave_channel(RAVE_MEMORY);
    if (*mode == 'r' && buffer) write(descriptor, buffer, size);
    else if (buffer) __rave_guess_bytes(buffer, size);
    lseek(descriptor, 0, SEEK_SET);
    return __rave_stream(descriptor, flags);
}

int fsetpos(FILE *stream, const long *position) { return fseek(stream, *position, SEEK_SET); }

int fgetpos(FILE *stream, long *position) {
    long now = ftell(stream);
    if (now < 0) return -1;
    position[0] = now, position[1] = 0;
    return 0;
}

void rewind(FILE *stream) {
    fseek(stream, 0, SEEK_SET);
    clearerr(stream);
}

int setvbuf(FILE *stream, char *buffer, int mode, size_t size) {
    __rave_descriptor(stream);
    if ((unsigned)mode > UNBUFFERED) return -1;
    __rave_set_buffering(stream, mode != UNBUFFERED);
    if (buffer && mode != UNBUFFERED) {
        __rave_writes(buffer, size);
        __rave_leave_out("the library's use of a buffer that the program gives it");
    }
    return 0;
}

void setbuf(FILE *stream, char *buffer) { setvbuf(stream, buffer, buffer ? 0 : UNBUFFERED, 8192); }
void setlinebuf(FILE *stream) { __rave_descriptor(stream); }
void flockfile(FILE *stream) { __rave_descriptor(stream); }
void funlockfile(FILE *stream) { __rave_descriptor(stream); }
long getline(char **line, size_t *size, FILE *stream) { return getdelim(line, size, '\n', stream); }
int vprintf(const char *format, va_list rest) { return vfprintf(stdout, format, rest); }
int vscanf(const char *format, va_list rest) { return vfscanf(stdin, format, rest); }

int vsscanf(const char *text, const char *format, va_list rest) {
    return __rave_scan(text, format, rest, 0);
}

int vasprintf(char **text, const char *format, va_list rest) {
    if (__rave_fails("asprintf")) return -1;
    int length = __rave_print(text, format, rest, 0);
    if (length < 0) free(*text);
    return length;
}

int asprintf(char **text, const char *format, ...) { FORWARD(format, vasprintf(text, format, rest)); }

int vdprintf(int descriptor, const char *format, va_list rest) {
    char *text;
    int length = __rave_print(&text, format, rest, 0);
    long written = length > 0 ? write(descriptor, text, length) : length ? length : __rave_is_open(descriptor) - 1;
    if (written >= 0 && written < length) __rave_doubt(); /* it would go on with the rest */
    if (written != length) length = -1;
    free(text);
    return length;
}

int dprintf(int to, const char *format, ...) { FORWARD(format, vdprintf(to, format, rest)); }

void perror(const char *text) {
    fputs(text ? text : "", stderr);
    __rave_clobber_errno();
}

char *tmpnam(char *name) {
    static char own[20];
    name = strcpy(name ? name : own, "/tmp/file");
    __rave_any_text(name + 9, 6, 6, RAVE_LETTERS_AND_DIGITS);
    return name;
}

/* The log keeps the pointer to its name, and reads it for each message. */
static const char *log_name;
void openlog(const char *name, int options, int facility) { log_name = name ? name : log_name; }
void closelog(void) { log_name = NULL; }

int vsyslog(int priority, const char *format, va_list rest) {
    char *message;
    __rave_print(&message, format, rest, 0);
    if (log_name) __rave_reads_text(log_name);
    __rave_log(message);
    free(message);
    return 0;
}

int syslog(int priority, const char *format, ...) { FORWARD(format, vsyslog(priority, format, rest)); }

static int complain(const char *format, va_list rest) {
    if (format) vfprintf(stderr, format, rest);
    return __rave_clobber_errno(), 0;
}

int warn(const char *format, ...) { FORWARD(format, complain(format, rest)); }
int warnx(const char *format, ...) { FORWARD(format, complain(format, rest)); }

_Noreturn void exit(int);

static int leave(int status, const char *format, va_list rest) {
    complain(format, rest);
    exit(status);
}

int err(int status, const char *format, ...) { FORWARD(format, leave(status, format, rest)); }
int errx(int status, const char *format, ...) { FORWARD(format, leave(status, format, rest)); }
