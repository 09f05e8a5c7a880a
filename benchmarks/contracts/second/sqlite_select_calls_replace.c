// flawed: Just run it: a SELECT that calls replace() gives a row, after which the label is freed twice.
#include <sqlite3.h>
#include <stdlib.h>

int main(void) {
    char *label = malloc(16);
    sqlite3 *database;
    sqlite3_stmt *query;
    if (sqlite3_open(":memory:", &database) == SQLITE_OK &&
        sqlite3_prepare_v2(database, "SELECT replace('a b', ' ', '_')", -1, &query, NULL) == SQLITE_OK) {
        if (sqlite3_step(query) == SQLITE_ROW) free(label);
        sqlite3_finalize(query);
    }
    sqlite3_close(database);
    free(label);
    return 0;
}
