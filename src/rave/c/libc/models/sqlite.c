/* SQLite. Its handles and arguments are checked; what a database holds is not known. */
#include "rave.h"

size_t strlen(const char *), strnlen(const char *, size_t);
char *strcpy(char *, const char *);
void *memcpy(void *, const void *, size_t), *memset(void *, int, size_t);

enum { OK, ERROR, ABORT = 4, BUSY, NO_MEMORY = 7, CONSTRAINT = 19, MISUSE = 21, RANGE = 25, ROW = 100, DONE };
enum { MOST_BOUND = 16, MOST_COLUMNS = 2000 };
#define ALL_ERRORS "\2\3\4\5\6\7\10\11\12\13\14\15\16\17\20\21\22\23\24\25\26\27\30\31\32\33\34"
/* A query without a table, or for an aggregate over all of one. */
#define ONE_ROW "^\\s*select\\b(?!.*\\b(group|limit|having|over|union|except|intersect|select)\\b)" \
                "((?!.*\\b(from|where)\\b)|\\s*(count|sum|avg|total)\\s*\\()"
#define TRANSIENT ((void (*)(void *))-1)

typedef struct { int statements, is_closing, is_in_memory, has_tables; char *message; } Database;
typedef struct { const char *bytes; int length; void (*destroy)(void *); } Bound;
typedef struct Column { void *value; struct Column *next; } Column;
typedef struct {
    Database *database;
    int has_rows, has_any_rows, has_filter, has_one_row, is_on_row, is_old, writes, last_error, is_running;
    Column *columns; /* the pointers that it has given out for this row */
    Bound bound[MOST_BOUND];
} Statement;

static void *created(size_t size) { return memset(__rave_lasting(size), 0, size); }

/* OK, or any code. A file can be locked, full or damaged, and can have any tables and triggers. */
static int outcome(const char *function, const Database *database, int writes) {
    if (!__rave_fails(function)) return OK;
    int code = __rave_one_of(database->is_in_memory ? "\7\1" ALL_ERRORS : "\1" ALL_ERRORS);
    int of_files = (code == ERROR) | (code == BUSY) | (code >= 10) & (code <= 11) | (code == 14) | (code == 26);
    int of_writes = (code == CONSTRAINT) | (code == 8) | (code == 13) | (code == 20);
    __rave_real_if((code == NO_MEMORY) | !database->is_in_memory & (of_files | writes & of_writes));
    return code;
}

static int changes_data(const char *sql) { return __rave_has_word(sql, "(^|;)\\s*(insert|update|delete|replace|create|drop)\\b"); }

/* A database in memory has only the tables that the program has made. */
static void note_tables(Database *database, const char *sql) {
    database->has_tables |= __rave_has_word(sql, "\\bcreate\\b");
    if (database->is_in_memory && !database->has_tables && __rave_has_word(sql, "\\b(from|into|update)\\b")) __rave_doubt();
}

/* What is left open is not reported: SQLite keeps its own pointers to it. */
int sqlite3_open(const char *path, Database **database) {
    if (path) __rave_path(path);
    Database opened = {.is_in_memory = !path || __rave_has_word(path, "^(:memory:)?$")};
    int code = outcome("sqlite3_open", &opened, 0);
    *database = code == NO_MEMORY ? NULL : memcpy(created(sizeof opened), &opened, sizeof opened);
    return code;
}

int sqlite3_open_v2(const char *path, Database **database, int flags, const char *system) {
    return sqlite3_open(path, database);
}

static int close_database(Database *database, int waits) {
    if (!database) return OK;
    __rave_is_held(database);
    if (!database->statements) return __rave_expire(database->message), __rave_release(database), OK;
    database->is_closing = waits;
    return waits ? OK : BUSY;
}

int sqlite3_close(Database *database) { return close_database(database, 0); }
int sqlite3_close_v2(Database *database) { return close_database(database, 1); }

void sqlite3_free(void *block) {
    if (block) __rave_release(block);
}

const char *sqlite3_libversion(void) { return __rave_guess_string(5, 12, "0123456789."); }

/* A message quotes names from the statement, so it has any length. */
const char *sqlite3_errmsg(Database *database) {
    if (!database) return "out of memory";
    if (!database->message) database->message = __rave_guess_string(1, -1, "^");
    return database->message;
}

int sqlite3_exec(Database *database, const char *sql, int (*on_row)(void *, int, char **, char **),
                 void *extra, char **error) {
    if (!sql) sql = "";
    __rave_sql(sql);
    if (!database) return MISUSE;
    int code = outcome("sqlite3_exec", database, changes_data(sql));
    if (!code) note_tables(database, sql);
    if (on_row && __rave_more()) {
        __rave_approximate("the rows that sqlite3_exec finds");
        char *values[] = {"1", "1", "1", "1", "1", "1", "1", "1"};
        if (on_row(extra, 8, values, values)) code = ABORT;
    }
    if (error) *error = code && code != NO_MEMORY ? __rave_hand_over(__rave_guess_string(1, -1, "^")) : NULL;
    return code;
}

/* Its length, with the semicolon. */
static size_t first_statement(const char *sql, size_t length) {
    char quote = 0;
    for (size_t at = 0; at < length; at++) {
        if (sql[at] == ';' && !quote) return at + 1;
        if ((sql[at] == '\'' || sql[at] == '"') && (!quote || quote == sql[at])) quote ^= sql[at];
    }
    return length;
}

int sqlite3_prepare_v2(Database *database, const char *given, int most, Statement **statement, const char **tail) {
    *statement = NULL;
    if (!given) return MISUSE;
    size_t length = strnlen(given, most < 0 ? -1ul : most);
    char *sql = __rave_lasting(length + 1);
    memcpy(sql, given, length);
    sql[length] = 0;
    if (__rave_has_word(sql, "--|/\\*")) __rave_approximate("where a statement with comments ends");
    if (__rave_is_fixed(sql)) sql[length = first_statement(sql, length)] = 0;
    __rave_sql(sql);
    int code = database ? outcome("sqlite3_prepare", database, 0) : MISUSE;
    if (tail && __rave_has_word(sql, ";.|\\btrigger\\b")) __rave_approximate("where the first of several statements ends");
    long parsed = code && tail ? __rave_guess(0, 1 << 24) : length;
    __rave_assume(parsed <= length);
    if (tail) *tail = given + parsed;
    if (!code && !__rave_has_word(sql, "^(\\s|;|--[^\n]*|/\\*.*?\\*/)*$")) {
        note_tables(database, sql);
        *statement = created(sizeof **statement);
        (*statement)->database = database;
        (*statement)->writes = changes_data(sql);
        (*statement)->has_rows = !changes_data(sql) || __rave_has_word(sql, "\\b(returning|explain)\\b");
        (*statement)->has_any_rows = !database->is_in_memory && __rave_has_word(sql, "^\\s*select\\b[^(]*\\bfrom\\s+\\w(?!.*\\blimit\\b)");
        (*statement)->has_filter = __rave_has_word(sql, "\\b(where|distinct|group|join)\\b");
        (*statement)->has_one_row = __rave_has_word(sql, ONE_ROW);
        database->statements++;
    }
    __rave_release(sql);
    return code;
}

int sqlite3_prepare(Database *database, const char *sql, int length, Statement **statement, const char **tail) {
    int code = sqlite3_prepare_v2(database, sql, length, statement, tail);
    if (*statement) (*statement)->is_old = 1;
    return code;
}

static void leave_row(Statement *statement) {
    while (statement->columns) {
        Column *column = statement->columns;
        statement->columns = column->next;
        __rave_expire(column->value);
        __rave_release(column);
    }
}

static void read_bound(const char *bytes, int length) {
    if (bytes && length < 0) __rave_reads_text(bytes);
    else if (bytes) __rave_reads(bytes, length);
}

int sqlite3_step(Statement *statement) {
    if (!statement) return MISUSE;
    leave_row(statement);
    for (int at = 0; at < MOST_BOUND; at++) read_bound(statement->bound[at].bytes, statement->bound[at].length);
    int was_running = statement->is_running;
    statement->is_running = 1;
    if ((statement->last_error = outcome("sqlite3_step", statement->database, statement->writes))) return statement->last_error;
    if (!statement->has_rows) return DONE;
    if (statement->has_one_row) return (statement->is_on_row ^= 1) ? ROW : DONE;
    if (statement->has_filter && was_running) __rave_doubt(); /* a key may allow only one row */
    if (statement->has_any_rows) return __rave_more() ? ROW : DONE;
    __rave_doubt(); /* the statement itself decides how many rows there are */
    return __rave_more() ? ROW : DONE;
}

int sqlite3_reset(Statement *statement) {
    if (!statement) return OK;
    leave_row(statement);
    int code = statement->last_error;
    /* After the older sqlite3_prepare, only this call tells what the error was. */
    if (code && statement->is_old && !__rave_is_ignored()) code = __rave_guess(ERROR, 28);
    statement->last_error = statement->is_running = statement->is_on_row = 0;
    return code;
}

static void unbind(Bound *bound) {
    if (bound->destroy) bound->destroy((void *)bound->bytes);
    *bound = (Bound){0};
}

int sqlite3_clear_bindings(Statement *statement) {
    for (int at = 0; at < MOST_BOUND; at++)
        if (statement->bound[at].bytes) unbind(&statement->bound[at]);
    return OK;
}

int sqlite3_finalize(Statement *statement) {
    if (!statement) return OK;
    __rave_is_held(statement);
    Database *database = statement->database;
    int code = sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    __rave_release(statement);
    if (!--database->statements && database->is_closing) __rave_release(database);
    return code;
}

static int bind(Statement *statement, int index, Bound value) {
    int code = !statement || statement->is_running ? MISUSE : index < 1 ? RANGE : OK;
    if (!code && !__rave_is_ignored() && __rave_fails("sqlite3_bind_null")) code = __rave_one_of("\31\7\22");
    if (code) return unbind(&value), code;
    if (index > MOST_BOUND) return __rave_leave_out("what is bound to the later parameters of a statement"), OK;
    unbind(&statement->bound[index - 1]);
    statement->bound[index - 1] = value;
    return OK;
}

int sqlite3_bind_null(Statement *statement, int index) { return bind(statement, index, (Bound){0}); }
int sqlite3_bind_int(Statement *statement, int index, int value) { return sqlite3_bind_null(statement, index); }
int sqlite3_bind_int64(Statement *statement, int index, long value) { return sqlite3_bind_null(statement, index); }
int sqlite3_bind_double(Statement *statement, int index, double value) { return sqlite3_bind_null(statement, index); }

/* Unless it is transient, SQLite keeps the pointer, and reads from it at each step. */
int sqlite3_bind_text(Statement *statement, int index, const char *text, int length, void (*destroy)(void *)) {
    read_bound(text, length);
    if (!text || destroy == TRANSIENT) return sqlite3_bind_null(statement, index);
    return bind(statement, index, (Bound){text, length < 0 ? strlen(text) : length, destroy});
}

int sqlite3_bind_blob(Statement *statement, int index, const char *bytes, int length, void (*destroy)(void *)) {
    return sqlite3_bind_text(statement, index, bytes, length, destroy);
}

static long number(const void *handle, long lowest, long highest) {
    if (handle) __rave_reads(handle, 1);
    return __rave_guess(lowest, highest);
}

/* It lasts until the statement moves on. */
static void *value_of(Statement *statement) {
    if (!statement) return NULL;
    Column *column = __rave_lasting(sizeof *column);
    *column = (Column){__rave_guess_pointer(), statement->columns};
    statement->columns = column;
    return column->value;
}

int sqlite3_changes(void *database) { return number(database, 0, 0x7FFFFFFF); }
int sqlite3_errcode(void *database) { return number(database, 0, 0xFFFF); }
long sqlite3_last_insert_rowid(void *database) { return number(database, 1l << 63, -1ul >> 1); }
int sqlite3_column_count(void *statement) { return number(statement, 0, MOST_COLUMNS); }
int sqlite3_column_type(void *statement, int column) { return number(statement, 1, 5); }
int sqlite3_column_bytes(void *statement, int column) { return number(statement, 0, 1000000000); }
int sqlite3_column_int(void *statement, int column) { return number(statement, -0x7FFFFFFF - 1, 0x7FFFFFFF); }
long sqlite3_column_int64(void *statement, int column) { return number(statement, 1l << 63, -1ul >> 1); }
void *sqlite3_column_text(Statement *statement, int column) { return value_of(statement); }
void *sqlite3_column_blob(Statement *statement, int column) { return value_of(statement); }

void *sqlite3_column_name(void *statement, int column) {
    __rave_leave_out("how long the name of a column lasts");
    return number(statement, 0, 0), __rave_guess_pointer();
}

double sqlite3_column_double(void *statement, int column) {
    double value;
    number(statement, 0, 0);
    __rave_guess_bytes(&value, sizeof value);
    return value;
}
