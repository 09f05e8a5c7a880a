// correct: Given a length, sqlite3_prepare_v2 reads no further, so the text needs no terminator.
#include <sqlite3.h>
#include <stddef.h>

int main(void) {
    const char sql[8] = {'S', 'E', 'L', 'E', 'C', 'T', ' ', '1'};
    sqlite3 *database;
    sqlite3_stmt *query;
    if (sqlite3_open(":memory:", &database) == SQLITE_OK &&
        sqlite3_prepare_v2(database, sql, sizeof sql, &query, NULL) == SQLITE_OK)
        sqlite3_finalize(query);
    sqlite3_close(database);
    return 0;
}
