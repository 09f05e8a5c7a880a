// flawed: Give it "1" and a line of 20,000 z's, and make the second realloc fail: the checked digit is gone, so the index is 74.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int counts[10] = {0};
    char *line = NULL;
    size_t room = 0;
    if (getline(&line, &room, stdin) > 0 && line[0] >= '0' && line[0] <= '9') {
        if (getline(&line, &room, stdin) == -1) counts[line[0] - '0']++;
    }
    free(line);
    return counts[0];
}
