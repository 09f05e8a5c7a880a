// flawed: Just run it: the last row's number is -3, which passes the test for the upper bound.
#include <sqlite3.h>
#include <stddef.h>

int main(void) {
    static char used[16];
    const char *sql = "CREATE TABLE t(id INTEGER PRIMARY KEY); INSERT INTO t VALUES (-3)";
    sqlite3 *database;
    if (sqlite3_open(":memory:", &database) == SQLITE_OK &&
        sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK) {
        sqlite3_int64 row = sqlite3_last_insert_rowid(database);
        if (row < 16) used[row] = 1;
    }
    sqlite3_close(database);
    return used[0];
}
