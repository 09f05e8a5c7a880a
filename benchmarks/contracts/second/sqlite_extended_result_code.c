// flawed: Just run it: with SQLITE_OPEN_EXRESCODE a repeated key gives code 2067, far beyond the table.
#include <sqlite3.h>
#include <stdio.h>

static int counts[SQLITE_DONE + 1];

int main(void) {
    sqlite3 *database;
    const char *script = "CREATE TABLE t(id UNIQUE); INSERT INTO t VALUES (1), (1)";
    if (sqlite3_open_v2(":memory:", &database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_EXRESCODE, NULL) == SQLITE_OK)
        counts[sqlite3_exec(database, script, NULL, NULL, NULL)] = 1;
    sqlite3_close(database);
    printf("%d\n", counts[SQLITE_CONSTRAINT]);
    return 0;
}
