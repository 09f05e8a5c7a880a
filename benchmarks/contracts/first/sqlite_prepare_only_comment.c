// flawed: Just run it: a comment prepares successfully to a NULL statement, so none is counted and the divisor is zero.
#include <sqlite3.h>
#include <stdio.h>

int main(void) {
    sqlite3 *database;
    sqlite3_stmt *statement;
    if (sqlite3_open(":memory:", &database) == SQLITE_OK &&
        sqlite3_prepare_v2(database, "-- nothing yet", -1, &statement, NULL) == SQLITE_OK) {
        int statements = statement ? 1 : 0;
        printf("%d ms each\n", 500 / statements);
        sqlite3_finalize(statement);
    }
    sqlite3_close(database);
    return 0;
}
