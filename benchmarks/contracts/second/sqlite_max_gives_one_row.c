// correct: An aggregate without GROUP BY gives exactly one row, whatever the file holds, so one slot is enough.
#include <sqlite3.h>
#include <stdio.h>

int main(void) {
    int seen[1] = {0}, rows = 0;
    sqlite3 *database;
    sqlite3_stmt *query;
    if (sqlite3_open("scores.db", &database) == SQLITE_OK &&
        sqlite3_prepare_v2(database, "SELECT max(rootpage) FROM sqlite_master", -1, &query, NULL) == SQLITE_OK) {
        while (sqlite3_step(query) == SQLITE_ROW) seen[rows++] = 1;
        sqlite3_finalize(query);
    }
    sqlite3_close(database);
    printf("%d\n", seen[0]);
    return 0;
}
