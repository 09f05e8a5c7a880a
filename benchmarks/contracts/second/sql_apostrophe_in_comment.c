// correct: The apostrophe in the comment opens no string, so the letters and spaces stay inside their quotes.
#include <sqlite3.h>
#include <stdio.h>

int main(void) {
    char name[24], sql[96];
    sqlite3 *db = NULL;
    if (scanf("%23[a-z ]", name) != 1) return 1;
    snprintf(sql, sizeof sql, "/* the user's name */ SELECT length('%s')", name);
    if (sqlite3_open(":memory:", &db) == SQLITE_OK && sqlite3_exec(db, sql, NULL, NULL, NULL) == SQLITE_OK)
        puts("done");
    sqlite3_close(db);
    return 0;
}
