// correct: A new database in memory has no tables, so the deletion always fails and the index is 0.
#include <sqlite3.h>
#include <stdio.h>

int main(void) {
    static const char *const states[] = {"needs a schema"};
    sqlite3 *database;
    int has_schema = 0;
    if (sqlite3_open(":memory:", &database) == SQLITE_OK)
        has_schema = sqlite3_exec(database, "DELETE FROM notes", NULL, NULL, NULL) == SQLITE_OK;
    sqlite3_close(database);
    puts(states[has_schema]);
    return 0;
}
