// correct: No file can be made in a folder that was just removed, so mkstemp fails and the index is 0.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    static const char *const states[] = {"gone"};
    char name[] = "spool/jobXXXXXX";
    if (rmdir("spool") != 0) return 1;
    int probe = mkstemp(name);
    puts(states[probe >= 0]);
    if (probe >= 0) close(probe);
    return 0;
}
