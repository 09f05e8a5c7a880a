// flawed: Just run it: printf only fills the buffer, so it succeeds without a descriptor and its 16 is beyond the table.
#include <stdio.h>
#include <unistd.h>

int main(void) {
    char ruler[8] = {0};
    close(STDOUT_FILENO);
    int column = printf("detached, job %d:", 7);
    if (column >= 0) ruler[column] = '|';
    return ruler[0];
}
