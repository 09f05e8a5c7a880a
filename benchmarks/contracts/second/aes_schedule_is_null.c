// flawed: Make malloc fail: AES_set_encrypt_key only returns -1, and AES_encrypt then reads through NULL.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/aes.h>
#include <openssl/rand.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    unsigned char key[32], plain[16] = {0}, sealed[16];
    if (RAND_bytes(key, sizeof key) != 1) return 1;
    AES_KEY *schedule = malloc(sizeof *schedule);
    AES_set_encrypt_key(key, 256, schedule);
    AES_encrypt(plain, sealed, schedule);
    free(schedule);
    printf("%02x\n", sealed[0]);
    return 0;
}
