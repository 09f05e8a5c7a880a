/* Wide characters, and the edges of functions on text */
#include "probe.h"
#include <getopt.h>
#include <libgen.h>
#include <regex.h>
#include <wchar.h>
#include <wctype.h>

#define BYTES EACH(char *, "a", "", "\x80", "\xc3\xa9", "a\xff")
#define WIDE EACH(wchar_t, L'a', 0, 0x7f, 0x80, 0xe9, 0x20ac, -1)

PROBE(mblen, "") {
    wchar_t wide;
    const char *text = BYTES;
    CALL(mblen(text, 2 - !*text));
    CALL(mbtowc(&wide, text, 1));
    SEE(MB_CUR_MAX);
}
PROBE(mbrtowc, "") {
    wchar_t wide;
    mbstate_t state = {0};
    CALL(mbrtowc(&wide, BYTES, 1, &state));
    SEE(mbsinit(&state));
}
PROBE(mbrtowc_of_nothing, "") {
    wchar_t wide;
    mbstate_t state = {0};
    SEE(mbrtowc(&wide, "a", 0, &state));
    SEE(mbtowc(&wide, "a", 0));
    SEE(mblen(NULL, 0));
}
PROBE(mbstowcs, "") {
    wchar_t wide[4];
    const char *text = BYTES;
    CALL(mbstowcs(NULL, text, 0));
    CALL(mbstowcs(wide, text, 1));
}
PROBE(wctomb, "") {
    char text[16];
    wchar_t wide = WIDE;
    CALL(wctomb(text, wide));
    CALL(wcrtomb(text, wide, NULL));
    SEE(wctob(wide));
}
PROBE(wcstombs, "") {
    char text[8];
    wchar_t wide[] = {L'a', WIDE, 0};
    CALL(wcstombs(NULL, wide, 0));
    CALL(wcstombs(text, wide, 1));
}
PROBE(btowc, "") { SEE(btowc(EACH(int, 'a', 0x80, EOF))); }
PROBE(wide_classes, "") {
    wint_t wide = WIDE;
    SEE(iswalpha(wide));
    SEE(iswprint(wide));
    SEE(iswcntrl(wide));
    SEE(iswspace(wide));
    SEE(towupper(wide));
    SEE(towlower(wide));
}
PROBE(getwchar, "stdin read") {
    CALL((int)getwchar());
    FLAGS(stdin);
}
PROBE(fgetwc_of_bad_bytes, "") {
    NEED(feed(BYTES));
    CALL((int)fgetwc(stdin));
    FLAGS(stdin);
}
PROBE(fgetws, "stdin read") {
    wchar_t line[4];
    if (WORKS(fgetws(line, 4, stdin))) SEE(wcslen(line));
    FLAGS(stdin);
}
PROBE(ungetwc, "") {
    SEE(ungetwc(EACH(wint_t, L'x', WEOF), stdin));
    SEE(getwc(stdin));
}
PROBE(wscanf, "stdin") {
    int number;
    SEE(wscanf(L"%d", &number));
    FLAGS(stdin);
}
PROBE(fwide, "") {
    SEE(fwide(stdout, 0));
    SEE(fwide(stdout, EACH(int, 1, -1)));
    SEE(fwide(stdout, 0));
}
PROBE(mixed_output, "") {
    if (EACH(int, 0, 1)) SEE(printf("a")), SEE(wprintf(L"a"));
    else SEE(wprintf(L"a")), SEE(printf("a"));
}
PROBE(wide_output, "stdout") {
    SEE(fputws(L"ab", stdout));
    SEE(putwchar(L'c'));
    SEE(fputwc(0x20ac, stdout));
    SEE(fwprintf(stdout, L"%d", 12));
    CALL(fflush(stdout));
}
PROBE(swprintf, "") {
    wchar_t text[4];
    SEE(swprintf(text, 4, L"%s", EACH(char *, "abc", "abcd", "\x80")));
}
PROBE(swscanf, "") {
    int number;
    SEE(swscanf(EACH(wchar_t *, L"", L"x", L"12"), L"%d", &number));
}
PROBE(wcstol, "") {
    wchar_t *end, *text = EACH(wchar_t *, L"", L" 12x", L"-1", L"99999999999999999999", L"1e999");
    WITH_ERRNO(wcstol(text, &end, 10));
    SEE(end - text);
    WITH_ERRNO(wcstoul(text, &end, 10));
    WITH_ERRNO(wcstod(text, &end) > 1);
    SEE(end - text);
}
PROBE(wcscmp, "") {
    wchar_t wide[] = {WIDE, 0};
    SEE(wcscmp(wide, L"c") < 0);
    SEE(wmemcmp(wide, L"c", 1) < 0);
}

PROBE(strcmp, "") {
    const char *text = BYTES;
    SEE(strcmp(text, "c"));
    SEE(strncmp(text, "c", 1));
    SEE(memcmp(text, "c", 1));
    SEE(strcasecmp(text, "C"));
    SEE(strcoll(text, "c"));
}
PROBE(strxfrm, "") {
    char text[2];
    SEE(strxfrm(text, "abc", 2));
}
PROBE(paths, "") {
    char one[8], two[8];
    strcpy(two, strcpy(one, EACH(char *, "", "/", "//", "a", "a/", "/a", "a//b/", "//a")));
    SEE(strlen(basename(one)));
    SEE(strlen(dirname(two)));
}
PROBE(getopt, "") {
    char *words[] = {"tool", EACH(char *, "-a", "-b", "-bx", "-z", "--", "-", "word"), NULL};
    opterr = 0;
    SEE(getopt(2, words, ":ab:"));
    SEE(optind);
    SEE(optarg != NULL);
    SEE(optopt);
}
PROBE(getopt_long, "") {
    struct option known[] = {{"all", no_argument, NULL, 'a'}, {"also", required_argument, NULL, 'b'}, {0}};
    char *words[] = {"tool", EACH(char *, "--all", "--al", "--als", "--also=x", "--all=x", "--none"), NULL};
    opterr = 0;
    SEE(getopt_long(2, words, "", known, NULL));
    SEE(optind);
    SEE(optarg != NULL);
}
PROBE(regcomp, "") {
    regex_t pattern;
    char message[8];
    int error = SEE(regcomp(&pattern, EACH(char *, "a", "(", "[", "a{2,1}", "*", "\\"), REG_EXTENDED));
    if (error) SEE(regerror(error, &pattern, message, sizeof message));
}
PROBE(regexec, "") {
    regex_t pattern;
    regmatch_t found[2];
    NEED(!regcomp(&pattern, "b(x)?", REG_EXTENDED));
    if (!SEE(regexec(&pattern, EACH(char *, "a", "ab", "abx"), 2, found, 0)))
        SEE(found[0].rm_so), SEE(found[0].rm_eo), SEE(found[1].rm_so);
    regfree(&pattern);
}
