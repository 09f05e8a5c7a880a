// correct: The tail points at the second statement, so its length is not zero.
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    const char *sql = "SELECT 1; SELECT 2", *tail;
    sqlite3 *database;
    sqlite3_stmt *query;
    if (sqlite3_open(":memory:", &database) == SQLITE_OK &&
        sqlite3_prepare_v2(database, sql, -1, &query, &tail) == SQLITE_OK) {
        printf("%zu\n", strlen(sql) / strlen(tail));
        sqlite3_finalize(query);
    }
    sqlite3_close(database);
    return 0;
}
