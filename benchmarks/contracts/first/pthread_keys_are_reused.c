// correct: Only one key exists at a time, so the limit on keys is never reached and EAGAIN cannot come.
#include <errno.h>
#include <pthread.h>
#include <stdio.h>

int main(void) {
    const char *state = "fine";
    for (int round = 0; round < 100; round++) {
        pthread_key_t key;
        int error = pthread_key_create(&key, NULL);
        if (error == 0) pthread_key_delete(key);
        if (error == EAGAIN) state = NULL;
    }
    printf("%c\n", state[0]);
    return 0;
}
