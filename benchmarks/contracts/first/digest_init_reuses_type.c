// correct: EVP_DigestInit_ex takes NULL for the type when the context already has one.
#include <openssl/evp.h>

int main(void) {
    unsigned char digest[EVP_MAX_MD_SIZE];
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    if (!context) return 1;
    int worked = EVP_DigestInit_ex(context, EVP_sha256(), NULL) &&
                 EVP_DigestUpdate(context, "draft", 5) &&
                 EVP_DigestInit_ex(context, NULL, NULL) &&
                 EVP_DigestUpdate(context, "final", 5) &&
                 EVP_DigestFinal_ex(context, digest, NULL);
    EVP_MD_CTX_free(context);
    return !worked;
}
