// flawed: Start it with LANE=overtaking: the inherited entry comes before the renamed one, and does not fit.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    static char entry[16] = "GEAR=1";
    char lane[4];
    if (putenv(entry) != 0) return 1;
    strcpy(entry, "LANE=2");
    const char *value = getenv("LANE");
    if (!value) return 1;
    strcpy(lane, value);
    puts(lane);
    return 0;
}
