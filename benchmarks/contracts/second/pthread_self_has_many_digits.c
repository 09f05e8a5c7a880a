// flawed: Just run it: a thread's identity has about 15 digits, which overflow the tag.
#include <pthread.h>
#include <stdio.h>

int main(void) {
    char tag[16];
    sprintf(tag, "thread-%lu", (unsigned long)pthread_self());
    puts(tag);
    return 0;
}
