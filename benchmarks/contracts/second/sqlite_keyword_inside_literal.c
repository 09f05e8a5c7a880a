// correct: The word in quotes is only a value, so the first step gives a row or an error, and never SQLITE_DONE.
#include <sqlite3.h>
#include <stdio.h>

int main(void) {
    sqlite3 *database;
    sqlite3_stmt *query;
    if (sqlite3_open(":memory:", &database) == SQLITE_OK &&
        sqlite3_prepare_v2(database, "SELECT 'delete' AS verb", -1, &query, NULL) == SQLITE_OK) {
        int code = sqlite3_step(query), rows = code == SQLITE_ROW;
        if (code == SQLITE_ROW || code == SQLITE_DONE) printf("%d%% for each row\n", 100 / rows);
        sqlite3_finalize(query);
    }
    sqlite3_close(database);
    return 0;
}
