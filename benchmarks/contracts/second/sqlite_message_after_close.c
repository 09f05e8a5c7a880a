// flawed: Just run it: closing the database frees the error message, which is printed afterwards.
#include <sqlite3.h>
#include <stdio.h>

int main(void) {
    sqlite3 *database;
    const char *message = NULL;
    if (sqlite3_open(":memory:", &database) == SQLITE_OK &&
        sqlite3_exec(database, "DELETE FROM orders", NULL, NULL, NULL) != SQLITE_OK)
        message = sqlite3_errmsg(database);
    sqlite3_close(database);
    if (message) puts(message);
    return 0;
}
