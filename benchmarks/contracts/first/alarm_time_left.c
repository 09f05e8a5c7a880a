// flawed: Just run it: the second alarm returns the 30 seconds that were left, which is beyond the table.
#include <unistd.h>

int main(void) {
    static int seconds_left[10];
    alarm(30);
    unsigned left = alarm(0);
    seconds_left[left]++;
    return 0;
}
