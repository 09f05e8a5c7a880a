// correct: A connection that has inserted nothing reports row number 0, which is a valid index.
#include <sqlite3.h>
#include <stdio.h>

int main(void) {
    static const char *const states[] = {"nothing inserted", "first row inserted"};
    sqlite3 *database;
    if (sqlite3_open("scores.db", &database) == SQLITE_OK) puts(states[sqlite3_last_insert_rowid(database)]);
    sqlite3_close(database);
    return 0;
}
