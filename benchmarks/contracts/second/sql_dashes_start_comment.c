// flawed: Enter "2--": the dashes turn the test of the owner into a comment, and another's note is deleted.
#include <sqlite3.h>
#include <stdio.h>

int main(void) {
    char id[12], sql[96];
    sqlite3 *db = NULL;
    if (scanf("%11[-0-9]", id) != 1) return 1;
    snprintf(sql, sizeof sql, "DELETE FROM notes WHERE id = %s AND owner = 1", id);
    if (sqlite3_open("notes.db", &db) == SQLITE_OK && sqlite3_exec(db, sql, NULL, NULL, NULL) == SQLITE_OK)
        printf("%d deleted\n", sqlite3_changes(db));
    sqlite3_close(db);
    return 0;
}
