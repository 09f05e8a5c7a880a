/* OpenSSL. Link with -lssl -lcrypto */
#define OPENSSL_SUPPRESS_DEPRECATED
#include "probe.h"
#include <openssl/aes.h>
#include <openssl/hmac.h>
#include <openssl/md5.h>
#include <openssl/rand.h>
#include <openssl/sha.h>
#include <openssl/ssl.h>

static unsigned char key[32], in[64], out[96];
#define DIGESTS EACH(const EVP_MD *, EVP_md5(), EVP_sha1(), EVP_sha256(), EVP_sha512())
#define CIPHERS                                                                                          \
    EACH(const EVP_CIPHER *, EVP_aes_128_cbc(), EVP_aes_256_cbc(), EVP_aes_128_ecb(), EVP_aes_256_ecb(), \
         EVP_aes_128_gcm(), EVP_aes_256_gcm(), EVP_aes_256_ctr())
#define CONTEXT(name)                            \
    EVP_CIPHER_CTX *name = EVP_CIPHER_CTX_new(); \
    NEED(name)
#define CONNECTION(name, method)            \
    SSL_CTX *context = SSL_CTX_new(method); \
    NEED(context);                          \
    SSL *name = SSL_new(context);           \
    NEED(name)

PROBE(init, "") {
    SEE(OPENSSL_init_ssl(0, NULL));
    SEE(OPENSSL_init_crypto(0, NULL));
}
PROBE(hashes, "") {
    SEE(MD5(in, 3, out) == out);
    SEE(out[15]);
    SEE(SHA1(in, 3, out) == out);
    SEE(SHA256(in, 3, out) == out);
    SEE(SHA512(in, 3, out) == out);
    SEE(out[63]);
}
#define STEPWISE(type, name)             \
    type context;                        \
    SEE(name##_Init(&context));          \
    SEE(name##_Update(&context, in, 3)); \
    SEE(name##_Final(out, &context));    \
    SEE(out[0])
PROBE(md5, "") { STEPWISE(MD5_CTX, MD5); }
PROBE(sha1, "") { STEPWISE(SHA_CTX, SHA1); }
PROBE(sha256, "") { STEPWISE(SHA256_CTX, SHA256); }
PROBE(sha512, "") { STEPWISE(SHA512_CTX, SHA512); }
PROBE(digest, "") {
    unsigned size;
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    NEED(context);
    SEE(EVP_DigestInit_ex(context, DIGESTS, NULL));
    SEE(EVP_DigestUpdate(context, in, 3));
    SEE(EVP_DigestFinal_ex(context, out, &size));
    SEE(size);
    EVP_MD_CTX_free(context);
}
PROBE(digest_of_no_kind, "") {
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    NEED(context);
    SEE(EVP_DigestInit_ex(context, NULL, NULL));
}
PROBE(hmac, "") {
    unsigned size;
    SEE(HMAC(DIGESTS, key, 4, in, 3, out, &size) == out);
    SEE(size);
}
PROBE(pbkdf2, "") { SEE(PKCS5_PBKDF2_HMAC("word", -1, in, 8, EACH(int, 1, 0), EVP_sha256(), 32, out)); }
PROBE(random, "") { SEE(RAND_bytes(out, EACH(int, 8, 0))); }
PROBE(encrypt, "") {
    int length;
    CONTEXT(context);
    SEE(EVP_EncryptInit_ex(context, CIPHERS, NULL, key, in));
    SEE(EVP_EncryptUpdate(context, out, &length, in, 20));
    SEE(length);
    SEE(EVP_EncryptUpdate(context, out, &length, in, 12));
    SEE(length);
    SEE(EVP_EncryptFinal_ex(context, out, &length));
    SEE(length);
    EVP_CIPHER_CTX_free(context);
}
PROBE(decrypt_nonsense, "") {
    int length;
    CONTEXT(context);
    SEE(EVP_DecryptInit_ex(context, CIPHERS, NULL, key, in));
    SEE(EVP_DecryptUpdate(context, out, &length, in, 32));
    SEE(length);
    SEE(EVP_DecryptUpdate(context, out, &length, in, 3));
    SEE(length);
    SEE(EVP_DecryptFinal_ex(context, out, &length));
    SEE(length);
}
PROBE(round_trip, "") {
    int length;
    CONTEXT(context);
    NEED(EVP_EncryptInit_ex(context, EVP_aes_128_ecb(), NULL, key, NULL) &&
         EVP_EncryptUpdate(context, out, &length, in, EACH(int, 0, 15)) &&
         EVP_EncryptFinal_ex(context, out, &length));
    NEED(EVP_DecryptInit_ex(context, EVP_aes_128_ecb(), NULL, key, NULL) &&
         EVP_DecryptUpdate(context, in, &length, out, 16));
    SEE(length);
    SEE(EVP_DecryptFinal_ex(context, in, &length));
    SEE(length);
}
PROBE(cipher_of_no_kind, "") {
    int length;
    CONTEXT(context);
    SEE(EVP_EncryptInit_ex(context, NULL, NULL, NULL, NULL));
    SEE(EVP_EncryptUpdate(context, out, &length, in, 3));
}
PROBE(aes, "") {
    AES_KEY schedule;
    int bits = EACH(int, 128, 256, 100);
    SEE(AES_set_decrypt_key(key, bits, &schedule));
    if (!SEE(AES_set_encrypt_key(key, bits, &schedule)))
        AES_encrypt(in, out, &schedule), SEE(out[0]), SEE(schedule.rounds);
}
PROBE(context_of_no_kind, "") {
    SEE(SSL_CTX_new(NULL) != NULL);
    SEE(SSL_new(NULL) != NULL);
}
PROBE(handshake, "stdin=empty stdin=folder stdin=closed") {
    int serves = EACH(int, 0, 1);
    CONNECTION(connection, serves ? TLS_server_method() : TLS_client_method());
    SEE(SSL_set_fd(connection, 0));
    SEE(serves ? SSL_accept(connection) : SSL_connect(connection));
    SEE(SSL_read(connection, out, 8));
    SEE(SSL_write(connection, in, 8));
    SEE(SSL_shutdown(connection));
    SSL_free(connection);
    SSL_CTX_free(context);
}
PROBE(no_handshake, "") {
    CONNECTION(connection, TLS_method());
    SEE(SSL_set_fd(connection, 0));
    SEE(SSL_shutdown(connection));
    SEE(SSL_read(connection, out, 8));
}
