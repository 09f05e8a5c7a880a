// flawed: Make RAND_bytes return 0, as it does without entropy, so that the freed salt is read.
#include <openssl/rand.h>
#include <stdlib.h>

int main(void) {
    unsigned char *salt = malloc(16);
    if (!salt) return 1;
    if (RAND_bytes(salt, 16) != 1) free(salt);
    int parity = salt[0] & 1;
    free(salt);
    return parity;
}
