// correct: A SELECT without a table gives exactly one row, so one slot is enough.
#include <sqlite3.h>
#include <stdio.h>

int main(void) {
    int seen[1], rows = 0;
    sqlite3 *database;
    sqlite3_stmt *query;
    if (sqlite3_open(":memory:", &database) == SQLITE_OK &&
        sqlite3_prepare_v2(database, "SELECT 7", -1, &query, NULL) == SQLITE_OK) {
        while (sqlite3_step(query) == SQLITE_ROW) seen[rows++] = 1;
        sqlite3_finalize(query);
    }
    sqlite3_close(database);
    if (rows > 0) printf("%d\n", seen[0]);
    return 0;
}
