// correct: The query lists its own two rows, whatever the file holds, so two slots are enough.
#include <sqlite3.h>
#include <stdio.h>

int main(void) {
    sqlite3 *database;
    sqlite3_stmt *query = NULL;
    int seen[2] = {0}, count = 0;
    if (sqlite3_open("sizes.db", &database) == SQLITE_OK &&
        sqlite3_prepare_v2(database, "SELECT column1 FROM (VALUES (10), (20))", -1, &query, NULL) == SQLITE_OK)
        while (sqlite3_step(query) == SQLITE_ROW) seen[count++] = 1;
    sqlite3_finalize(query);
    sqlite3_close(database);
    printf("%d\n", seen[0] + seen[1]);
    return 0;
}
