/* Streams */
#include "probe.h"
#include <err.h>
#include <stdarg.h>

#define READING(file)                 \
    FILE *file = fopen(SUBJECT, "r"); \
    NEED(file)
#define WRITING(file)                 \
    FILE *file = fopen(SUBJECT, "w"); \
    NEED(file)
#define UNBUFFERED(file) NEED(setvbuf(file, NULL, _IONBF, 0) == 0)

PROBE(fopen_modes, "file") {
    WORKS(fopen(SUBJECT, EACH(char *, "r", "w", "a", "r+", "w+", "a+", "wx", "rbe", "z")));
}
PROBE(fopen_to_read, "open") { WORKS(fopen(SUBJECT, "r")); }
PROBE(fopen_to_write, "open open=EROFS open=ENOSPC open=EDQUOT open=ETXTBSY") { WORKS(fopen(SUBJECT, "w")); }
PROBE(fopen_odd_names, "file") { WORKS(fopen(EACH(char *, "", ".", SUBJECT "/below", SUBJECT "/"), "r")); }
PROBE(freopen, "file open") {
    if (WORKS(freopen(SUBJECT, "r", stdin))) SEE(getchar()), FLAGS(stdin);
}
PROBE(fdopen_stdin, "stdin") { WORKS(fdopen(0, "r")); }
PROBE(fdopen_wrong_mode, "") {
    int in = open(SUBJECT, O_RDONLY);
    NEED(in >= 0);
    WORKS(fdopen(in, "w"));
}
PROBE(tmpfile, "open=EACCES open=EMFILE open=ENFILE open=ENOSPC open=EROFS") { WORKS(tmpfile()); }
PROBE(tmpnam, "") {
    char name[L_tmpnam];
    if (SEE(tmpnam(name) != NULL)) SEE(strlen(name));
}
PROBE(fileno, "stdin=closed stdout=closed") {
    READING(file);
    SEE(fileno(file));
}

PROBE(fgetc, "file read") {
    READING(file);
    CALL(fgetc(file));
    FLAGS(file);
    CALL(getc(file));
    FLAGS(file);
}
PROBE(getchar, "stdin read read=EAGAIN") {
    CALL(getchar());
    FLAGS(stdin);
}
PROBE(clearerr, "stdin") {
    SEE(getchar());
    clearerr(stdin);
    FLAGS(stdin);
    SEE(getchar());
    FLAGS(stdin);
}
PROBE(ungetc, "stdin") {
    SEE(getchar());
    SEE(ungetc(EACH(int, 'x', EOF, 300), stdin));
    FLAGS(stdin);
    SEE(getchar());
}
PROBE(fgets, "file read read@2") {
    char line[32];
    READING(file);
    for (int i = 0; i < 3 && WORKS(fgets(line, sizeof line, file)); i++) SEE(strlen(line));
    FLAGS(file);
}
PROBE(fgets_stdin, "stdin read read=EAGAIN") {
    char line[8];
    if (WORKS(fgets(line, EACH(int, 8, 2, 1), stdin))) SEE(strlen(line));
    FLAGS(stdin);
}
PROBE(fgets_broken_line, "read@2 read@2=EAGAIN") {
    char line[32];
    UNBUFFERED(stdin);
    if (WORKS(fgets(line, sizeof line, stdin))) SEE(strlen(line));
    FLAGS(stdin);
}
PROBE(getline, "stdin read") {
    char *line = NULL;
    size_t room = 0;
    CALL(getline(&line, &room, stdin));
    FLAGS(stdin);
    SEE(line != NULL);
    SEE(room);
}
PROBE(getdelim, "file read read@2") {
    char *line = NULL;
    size_t room = 0;
    READING(file);
    CALL(getdelim(&line, &room, ';', file));
    FLAGS(file);
}
PROBE(fread, "file read read@2") {
    char bytes[32];
    READING(file);
    SEE(fread(bytes, 4, EACH(int, 0, 2, 8), file));
    if (FLAGS(file)) SEE(errno);
}
PROBE(fread_stdin, "stdin read") {
    char bytes[18];
    SEE(fread(bytes, 1, 18, stdin));
    FLAGS(stdin);
}
PROBE(fscanf, "file read") {
    int number;
    char word[8];
    READING(file);
    if (CALL(fscanf(file, "%d %7s", &number, word)) == 2) SEE(number), SEE(strlen(word));
    FLAGS(file);
}
PROBE(scanf, "stdin read") {
    int number;
    CALL(scanf("%d", &number));
    FLAGS(stdin);
}
PROBE(scanf_broken_number, "read@2=EIO") {
    int number;
    UNBUFFERED(stdin);
    SEE(scanf("%d", &number));
    FLAGS(stdin);
}
PROBE(scanf_to_the_end, "") {
    char first[9], second[9];
    SEE(scanf("%*d %8s %*s %8s ", first, second));
    FLAGS(stdin);
}
PROBE(read_of_output, "") {
    WRITING(file);
    CALL(fgetc(file));
    FLAGS(file);
}
PROBE(write_to_input, "") {
    READING(file);
    CALL(fputc('x', file));
    FLAGS(file);
    CALL(fprintf(file, "x%d", 1));
}

PROBE(fseek, "file") {
    READING(file);
    CALL(fseek(file, EACH(long, 0, 3, 100, -1), SEEK_SET));
    CALL(ftell(file));
    SEE(fgetc(file));
    FLAGS(file);
}
PROBE(fseek_to_end, "file") {
    READING(file);
    int failed = fseeko(file, 0, SEEK_END);
    NEED(ftello(file) <= LARGEST_FILE);
    SEE(failed);
    CALL(ftello(file));
}
PROBE(fseek_stdin, "stdin") {
    CALL(fseek(stdin, 3, SEEK_SET));
    CALL(ftell(stdin));
    SEE(getchar());
}
PROBE(fseek_stdout, "stdout") {
    CALL(fseek(stdout, 3, SEEK_SET));
    CALL(ftell(stdout));
}
PROBE(fseek_bad_whence, "") {
    READING(file);
    CALL(fseek(file, 0, 9));
}
PROBE(fseek_flushes, "write") {
    WRITING(file);
    fputs("text", file);
    CALL(fseek(file, 0, SEEK_SET));
    FLAGS(file);
}
PROBE(rewind, "stdin") {
    SEE(getchar());
    rewind(stdin);
    FLAGS(stdin);
    SEE(getchar());
}
PROBE(fgetpos, "file") {
    fpos_t at;
    READING(file);
    if (!CALL(fgetpos(file, &at))) SEE(fgetc(file)), CALL(fsetpos(file, &at));
}
PROBE(append, "file") {
    FILE *file = fopen(SUBJECT, "a");
    NEED(file);
    CALL(ftell(file));
    fputs("more", file);
    CALL(ftell(file));
}
PROBE(read_back, "file=missing read write") {
    char line[8];
    FILE *file = fopen(SUBJECT, "w+");
    NEED(file);
    fputs("text\n", file);
    rewind(file);
    if (SEE(fgets(line, sizeof line, file) != NULL)) SEE(strlen(line));
    FLAGS(file);
}
PROBE(reopen_after_writing, "write read") {
    WRITING(out);
    fputs("text", out);
    SEE(fclose(out));
    READING(in);
    SEE(fgetc(in));
    FLAGS(in);
}

PROBE(fflush, "stdout write") {
    fputs("text", stdout);
    CALL(fflush(stdout));
    FLAGS(stdout);
}
PROBE(fflush_all, "stdout") {
    fputs("text", stdout);
    CALL(fflush(NULL));
}
PROBE(fclose_output, "write close close=ENOSPC close=EDQUOT") {
    WRITING(file);
    fputs("text", file);
    CALL(fclose(file));
}
PROBE(fclose_input, "close") {
    READING(file);
    CALL(fclose(file));
}
PROBE(fclose_stdout, "stdout") {
    puts("text");
    CALL(fclose(stdout));
}
PROBE(printf, "stdout write") {
    UNBUFFERED(stdout);
    CALL(printf("%d items\n", 12));
    FLAGS(stdout);
}
PROBE(puts, "stdout write") {
    UNBUFFERED(stdout);
    CALL(puts("text"));
    FLAGS(stdout);
}
PROBE(putchar, "stdout write") {
    setbuf(stdout, NULL);
    CALL(putchar(0x141));
    FLAGS(stdout);
}
PROBE(line_buffer, "stdout") {
    setlinebuf(stdout);
    CALL(putc('a', stdout));
    CALL(fputc('\n', stdout));
}
PROBE(fputs, "write") {
    WRITING(file);
    UNBUFFERED(file);
    CALL(fputs("text", file));
    FLAGS(file);
}
PROBE(fprintf, "write") {
    WRITING(file);
    UNBUFFERED(file);
    CALL(fprintf(file, "%5s", "a"));
    FLAGS(file);
}
PROBE(fwrite, "stdout write") {
    UNBUFFERED(stdout);
    SEE(fwrite("abcdefgh", 2, 4, stdout));
    FLAGS(stdout);
}
PROBE(fwrite_past_the_buffer, "stdout write@2=ENOSPC") {
    static char bytes[10000];
    SEE(fwrite(bytes, 1, sizeof bytes, stdout));
    FLAGS(stdout);
}
PROBE(dprintf, "stdout write") { CALL(dprintf(1, "%d\n", 12)); }
PROBE(setvbuf_bad_mode, "") { SEE(setvbuf(stdout, NULL, 9, 0)); }

static int print(const char *format, ...) {
    va_list rest;
    va_start(rest, format);
    int count = vfprintf(stdout, format, rest);
    va_end(rest);
    return count;
}
PROBE(vfprintf, "stdout") {
    UNBUFFERED(stdout);
    CALL(print("%s", "text"));
}
PROBE(snprintf, "") {
    char text[4];
    CALL(snprintf(text, sizeof text, "%ls", EACH(int *, L"abcdef", L"\x20ac")));
}
PROBE(asprintf, "") {
    char *text;
    CALL(asprintf(&text, "%5d", 1));
}
PROBE(fmemopen_to_read, "") {
    char text[] = "ab";
    FILE *file = fmemopen(text, 2, "r");
    NEED(file);
    SEE(fgetc(file));
    SEE(fgetc(file));
    SEE(fgetc(file));
    FLAGS(file);
    CALL(fileno(file));
    CALL(fseek(file, 9, SEEK_SET));
}
PROBE(fmemopen_to_write, "") {
    char text[4];
    FILE *file = fmemopen(text, sizeof text, "w");
    NEED(file);
    SEE(fputs("too long", file));
    SEE(fflush(file));
}
PROBE(open_memstream, "") {
    char *text;
    size_t length;
    FILE *file = open_memstream(&text, &length);
    NEED(file);
    SEE(fputs("abc", file));
    SEE(fclose(file));
    SEE(length);
}
PROBE(perror, "write=ENOSPC") {
    errno = ENOENT;
    perror("text");
    SEE(errno);
    FLAGS(stderr);
}
PROBE(warn, "write=ENOSPC") {
    errno = ENOENT;
    warn("text");
    warnx("text");
    SEE(errno);
}
PROBE(errno_after_success, "stdout=file") { WITH_ERRNO(printf("text")); }

static int scan(const char *format, ...) {
    va_list rest;
    va_start(rest, format);
    int count = vscanf(format, rest);
    va_end(rest);
    return count;
}
PROBE(vscanf, "stdin") {
    char letter;
    CALL(scan(" %c", &letter));
    FLAGS(stdin);
}
PROBE(scanf_set, "stdin") {
    char word[8];
    if (SEE(scanf("%7[^\n]", word)) == 1) SEE(strlen(word));
    FLAGS(stdin);
}
