// correct: EVP_DigestUpdate refuses a context that has no digest yet, so the index is 0.
#include <openssl/evp.h>
#include <stdio.h>

int main(void) {
    static const char *const states[] = {"not started"};
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    if (!context) return 1;
    int is_started = EVP_DigestUpdate(context, "abc", 3) == 1;
    puts(states[is_started]);
    EVP_MD_CTX_free(context);
    return 0;
}
