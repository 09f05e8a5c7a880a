// flawed: Answer the prompt with an empty line, so that the key's length is a zero divisor.
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(void) {
    const char *key = getpass("Key: ");
    if (!key) return 1;
    size_t length = strlen(key);
    printf("%zu rounds\n", 4096 / length);
    return 0;
}
