// correct: The value must be one literal, with a quote at each end and none between, so it cannot change the statement.
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    char value[8], query[48];
    sqlite3 *db = NULL;
    if (scanf("%7s", value) != 1 || value[0] != '\'') return 1;
    const char *closing = strchr(value + 1, '\'');
    if (!closing || closing[1]) return 1;
    snprintf(query, sizeof query, "SELECT length(%s)", value);
    int code = sqlite3_open(":memory:", &db);
    if (code == SQLITE_OK) code = sqlite3_exec(db, query, NULL, NULL, NULL);
    sqlite3_close(db);
    return code != SQLITE_OK;
}
