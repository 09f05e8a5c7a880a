/* SQLite. Link with -lsqlite3 */
#include "probe.h"
#include <sqlite3.h>

#define TABLE "create table t(a unique, b not null); insert into t values(1, 'one'), (null, x'')"
#define DATABASE(name) \
    sqlite3 *name;     \
    NEED(!sqlite3_open(":memory:", &name) && !sqlite3_exec(name, TABLE, NULL, NULL, NULL))
#define PREPARED(name, sql) \
    DATABASE(database);     \
    sqlite3_stmt *name;     \
    NEED(!sqlite3_prepare_v2(database, sql, -1, &name, NULL))

PROBE(open, "file=missing file=folder open=EMFILE") {
    sqlite3 *database;
    SEE(sqlite3_open(SUBJECT, &database));
    SEE(database != NULL);
    SEE(sqlite3_errcode(database));
    SEE(strlen(sqlite3_errmsg(database)));
    SEE(sqlite3_close(database));
}
PROBE(open_v2, "file=missing") {
    sqlite3 *database;
    SEE(sqlite3_open_v2(SUBJECT, &database, EACH(int, SQLITE_OPEN_READONLY, SQLITE_OPEN_READWRITE, 0), NULL));
    SEE(database != NULL);
}
PROBE(exec_on_a_file, "file=missing file=empty+pwrite=ENOSPC file=empty+pwrite=EIO") {
    sqlite3 *database;
    NEED(!sqlite3_open(SUBJECT, &database));
    SEE(sqlite3_exec(database, "pragma synchronous = off; " TABLE, NULL, NULL, NULL));
}
PROBE(exec_read_only, "file=empty") {
    sqlite3 *database;
    NEED(!sqlite3_open_v2(SUBJECT, &database, SQLITE_OPEN_READONLY, NULL));
    SEE(sqlite3_exec(database, TABLE, NULL, NULL, NULL));
}
PROBE(exec_locked, "file=empty") {
    sqlite3 *one, *two;
    NEED(!sqlite3_open(SUBJECT, &one) && !sqlite3_open(SUBJECT, &two) &&
         !sqlite3_exec(one, "begin exclusive", NULL, NULL, NULL));
    SEE(sqlite3_exec(two, TABLE, NULL, NULL, NULL));
}
PROBE(exec, "") {
    char *message;
    DATABASE(database);
    SEE(sqlite3_exec(database,
                     EACH(char *, "", "nonsense", "insert into t values(1, 2)", "insert into t values(2, 2)",
                          "select * from no_such_table_in_this_database"),
                     NULL, NULL, &message));
    if (SEE(message != NULL)) SEE(strlen(message));
    sqlite3_free(message);
    SEE(sqlite3_errcode(database));
    SEE(strlen(sqlite3_errmsg(database)));
    SEE(sqlite3_changes(database));
    SEE(sqlite3_last_insert_rowid(database));
}
PROBE(negative_rowid, "") {
    DATABASE(database);
    SEE(sqlite3_exec(database, "insert into t(rowid, b) values(-5, 1)", NULL, NULL, NULL));
    SEE(sqlite3_last_insert_rowid(database));
}
static int on_row(void *stops, int count, char **values, char **names) {
    return SEE(count), SEE(values[0] != NULL), SEE(strlen(names[0])), *(int *)stops;
}
PROBE(exec_rows, "") {
    int stops = EACH(int, 0, 1);
    DATABASE(database);
    SEE(sqlite3_exec(database, "select * from t", on_row, &stops, NULL));
}
PROBE(prepare, "") {
    sqlite3_stmt *statement;
    const char *tail, *sql = EACH(char *, "select 1", "select 1; select 2", "", "-- remark", "nonsense here");
    DATABASE(database);
    SEE(sqlite3_prepare_v2(database, sql, -1, &statement, &tail));
    SEE(statement != NULL);
    SEE(tail - sql);
    SEE(sqlite3_step(statement));
    SEE(sqlite3_reset(statement));
    SEE(sqlite3_finalize(statement));
}
PROBE(step_fails, "") {
    PREPARED(statement, EACH(char *, "insert into t values(1, 2)", "insert into t(rowid, b) values('x', 2)",
                             "select zeroblob(2e9)", "select abs(-9223372036854775808)"));
    SEE(sqlite3_step(statement));
    SEE(sqlite3_reset(statement));
    SEE(sqlite3_step(statement));
    SEE(sqlite3_finalize(statement));
}
PROBE(old_prepare, "") {
    sqlite3_stmt *statement;
    DATABASE(database);
    NEED(!sqlite3_prepare(database, "insert into t values(1, 2)", -1, &statement, NULL));
    SEE(sqlite3_step(statement));
    SEE(sqlite3_finalize(statement));
}
PROBE(bind, "") {
    int at = EACH(int, 1, 0, 2);
    PREPARED(statement, "select ?");
    SEE(sqlite3_bind_int(statement, at, 1));
    SEE(sqlite3_bind_int64(statement, at, 1));
    SEE(sqlite3_bind_double(statement, at, 1));
    SEE(sqlite3_bind_null(statement, at));
    SEE(sqlite3_bind_text(statement, at, "a", -1, SQLITE_STATIC));
    SEE(sqlite3_bind_blob(statement, at, "a", 1, SQLITE_TRANSIENT));
    SEE(sqlite3_clear_bindings(statement));
}
PROBE(bind_while_running, "") {
    PREPARED(statement, "select ?");
    SEE(sqlite3_step(statement));
    SEE(sqlite3_bind_int(statement, 1, 1));
}
PROBE(columns, "") {
    int at = EACH(int, 0, 1, 2);
    PREPARED(statement, "select * from t");
    SEE(sqlite3_column_count(statement));
    SEE(sqlite3_column_name(statement, at) != NULL);
    while (SEE(sqlite3_step(statement)) == SQLITE_ROW) {
        SEE(sqlite3_column_type(statement, at));
        SEE(sqlite3_column_int(statement, at));
        SEE(sqlite3_column_int64(statement, at));
        SEE(sqlite3_column_double(statement, at) > 0);
        SEE(sqlite3_column_blob(statement, at) != NULL);
        SEE(sqlite3_column_text(statement, at) != NULL);
        SEE(sqlite3_column_bytes(statement, at));
    }
}
PROBE(close_when_busy, "") {
    PREPARED(statement, "select 1");
    NEED(SEE(sqlite3_close(database)));
    SEE(sqlite3_finalize(statement));
    SEE(sqlite3_close(database));
}
PROBE(close_v2, "") {
    PREPARED(statement, "select 1");
    SEE(sqlite3_close_v2(database));
    SEE(sqlite3_finalize(statement));
}
PROBE(null_handles, "") {
    SEE(sqlite3_close(NULL));
    SEE(sqlite3_finalize(NULL));
    SEE(sqlite3_errcode(NULL));
    SEE(strlen(sqlite3_errmsg(NULL)));
    SEE(sqlite3_column_count(NULL));
}
PROBE(libversion, "") { SEE(strlen(sqlite3_libversion())); }
