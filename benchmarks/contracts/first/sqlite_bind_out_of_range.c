// flawed: Just run it: binding a second value to a statement with one parameter fails, and the row is freed twice.
#include <sqlite3.h>
#include <stdlib.h>

int main(void) {
    sqlite3 *database;
    sqlite3_stmt *query;
    char *row = malloc(16);
    if (sqlite3_open(":memory:", &database) == SQLITE_OK &&
        sqlite3_prepare_v2(database, "SELECT ?", -1, &query, NULL) == SQLITE_OK) {
        if (sqlite3_bind_int(query, 2, 7) != SQLITE_OK) free(row);
        sqlite3_finalize(query);
    }
    sqlite3_close(database);
    free(row);
    return 0;
}
