// flawed: Just run it: the message names the missing table and is longer than the buffer.
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    sqlite3 *database;
    char *error = NULL, kept[24] = "";
    if (sqlite3_open(":memory:", &database) == SQLITE_OK)
        sqlite3_exec(database, "DELETE FROM customer_addresses", NULL, NULL, &error);
    if (error) strcpy(kept, error);
    sqlite3_free(error);
    sqlite3_close(database);
    puts(kept);
    return 0;
}
