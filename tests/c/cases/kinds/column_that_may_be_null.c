// verdict: bounded-safe
#include <sqlite3.h>
#include <stdio.h>

int main(void) {
    sqlite3 *db;
    sqlite3_stmt *query;
    if (sqlite3_open("people.db", &db) != SQLITE_OK) return sqlite3_close(db);
    if (sqlite3_prepare_v2(db, "SELECT name FROM people", -1, &query, 0) == SQLITE_OK) {
        if (sqlite3_step(query) == SQLITE_ROW) puts((const char *)sqlite3_column_text(query, 0));
        sqlite3_finalize(query);
    }
    return sqlite3_close(db);
}
