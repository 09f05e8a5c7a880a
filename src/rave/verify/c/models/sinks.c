/* What input must not be able to do to a command, a statement, a path or a format.
 *
 * The marks that are looked for are ones that the program's own literals lack, so a mark that
 * turns up has come from input.
 */
#include "rave.h"

/* A mark where the shell acts on it. Within double quotes that is only ` and $. */
void __rave_shell(int site, const char *command, const char *marks) {
    __rave_strmeasure(site, command, ~0ul, 0);
    unsigned __int128 bits = __rave_set(site, marks);
    char quote = 0;
    _Bool live = 1, escaped = 0, injected = 0;
    unsigned open = 0;
    RAVE_UNROLL for (;; command++) {
        char c = *command;
        live = live && c;
        _Bool active = live && !escaped && quote != '\'', marked = RAVE_AMONG(c, bits);
        injected = injected || (active && marked && (!quote || c == '`'));
        quote = escaped ? quote : quote ? (c == quote ? 0 : quote) : c == '\'' || c == '"' ? c : 0;
        escaped = active && c == '\\';
        if (RAVE_ENOUGH(c)) break;
    }
    RAVE_REPORT(!injected, site, RAVE_SHELL, 0);
}

/* A comment that begins outside any quotes. */
void __rave_sql(int site, const char *statement, const char *mark) {
    __rave_strmeasure(site, statement, ~0ul, 0);
    char quote = 0, previous = 0;
    _Bool live = 1, injected = 0;
    unsigned open = 0;
    RAVE_UNROLL for (;; statement++) {
        char c = *statement;
        live = live && c;
        injected = injected || (live && !quote && previous == mark[0] && c == mark[1]);
        _Bool escaped = quote && previous == '\\';
        quote = escaped ? quote : quote ? (c == quote ? 0 : quote) : c == '\'' || c == '"' ? c : 0;
        previous = escaped ? 0 : c;
        if (RAVE_ENOUGH(c)) break;
    }
    RAVE_REPORT(!injected, site, RAVE_SQL, 0);
}

void __rave_path(int site, const char *path, _Bool whole) {
    __rave_strmeasure(site, path, ~0ul, 0);
    _Bool climbs = __rave_search(path, "/../") >= 0;
    RAVE_REPORT(!climbs && !(whole && path[0] == '/'), site, RAVE_PATH, 0);
}
