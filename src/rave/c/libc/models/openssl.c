/* OpenSSL. Handles and the sizes of buffers are checked; what is computed is not known. */
#include "rave.h"

long read(int, void *, size_t);
void *memset(void *, int, size_t);

enum { BLOCK = 16, AES_KEY_BYTES = 244, LONGEST_RECORD = 16384 };

typedef struct { int key, iv, block; } Cipher;
typedef struct { const Cipher *cipher; int held, decrypts; } CipherContext;
typedef struct { int size; } Digest, DigestContext;
typedef struct { int descriptor; } Connection;

static void *created(size_t size) { return memset(__rave_handle(size), 0, size); }

static void give_back(void *handle) {
    if (handle) __rave_release(handle);
}

static void reads(const void *bytes, size_t length) {
    if (length) __rave_reads(bytes, length);
}

static void *hash(const void *data, size_t length, void *result, size_t size) {
    reads(data, length);
    if (!result) result = __rave_lasting(size);
    __rave_guess_bytes(result, size);
    return result;
}

#define HASH(name, size) \
    void *name(const void *data, size_t length, void *result) { return hash(data, length, result, size); }
#define START(name, size) \
    int name(void *context) { return __rave_guess_bytes(context, size), 1; }
#define ADD(name) \
    int name(void *context, const void *data, size_t length) { return reads(context, 1), reads(data, length), 1; }
#define FINISH(name, size) \
    int name(void *result, void *context) { return reads(context, 1), __rave_guess_bytes(result, size), 1; }
#define DIGEST(name, size) \
    const Digest *name(void) { static const Digest digest = {size}; return &digest; }
#define CIPHER(name, ...) \
    const Cipher *name(void) { static const Cipher cipher = {__VA_ARGS__}; return &cipher; }
#define NOTHING(name) \
    int name() { return 1; }

HASH(MD5, 16)
HASH(SHA1, 20)
HASH(SHA256, 32)
HASH(SHA512, 64)
START(MD5_Init, 92)
START(SHA1_Init, 96)
START(SHA256_Init, 112)
START(SHA512_Init, 216)
ADD(MD5_Update)
ADD(SHA1_Update)
ADD(SHA256_Update)
ADD(SHA512_Update)
FINISH(MD5_Final, 16)
FINISH(SHA1_Final, 20)
FINISH(SHA256_Final, 32)
FINISH(SHA512_Final, 64)
DIGEST(EVP_md5, 16)
DIGEST(EVP_sha1, 20)
DIGEST(EVP_sha256, 32)
DIGEST(EVP_sha512, 64)
CIPHER(EVP_aes_128_cbc, 16, 16, BLOCK)
CIPHER(EVP_aes_256_cbc, 32, 16, BLOCK)
CIPHER(EVP_aes_128_ecb, 16, 0, BLOCK)
CIPHER(EVP_aes_256_ecb, 32, 0, BLOCK)
CIPHER(EVP_aes_128_gcm, 16, 12, 1)
CIPHER(EVP_aes_256_gcm, 32, 12, 1)
CIPHER(EVP_aes_256_ctr, 32, 16, 1)
NOTHING(OPENSSL_init_crypto)
NOTHING(OPENSSL_init_ssl)
NOTHING(ERR_print_errors_fp)

void OPENSSL_cleanse(void *bytes, size_t length) { memset(bytes, 0, length); }
int RAND_bytes(void *bytes, int length) { return length >= 0 && (__rave_any_bytes(bytes, length), 1); }

void *HMAC(const Digest *digest, const void *key, int key_length, const void *data, size_t length,
           void *result, unsigned *size) {
    reads(key, key_length);
    if (size) *size = digest->size;
    return hash(data, length, result, digest->size);
}

int PKCS5_PBKDF2_HMAC(const char *password, int length, const void *salt, int salt_length,
                      int rounds, const Digest *digest, int size, void *result) {
    if (length < 0) __rave_reads_text(password);
    else reads(password, length);
    return hash(salt, salt_length, result, size), 1;
}

DigestContext *EVP_MD_CTX_new(void) { return created(sizeof(DigestContext)); }
void EVP_MD_CTX_free(DigestContext *context) { give_back(context); }
int EVP_DigestInit_ex(DigestContext *context, const Digest *digest, void *engine) {
    if (digest) *context = *digest;
    return context->size > 0;
}

int EVP_DigestUpdate(DigestContext *context, const void *data, size_t length) {
    return context->size && SHA256_Update(context, data, length);
}

int EVP_DigestFinal_ex(DigestContext *context, void *result, unsigned *size) {
    if (!context->size) return 0;
    if (size) *size = context->size;
    return __rave_guess_bytes(result, context->size), 1;
}

CipherContext *EVP_CIPHER_CTX_new(void) { return created(sizeof(CipherContext)); }
void EVP_CIPHER_CTX_free(CipherContext *context) { give_back(context); }

int EVP_EncryptInit_ex(CipherContext *context, const Cipher *cipher, void *engine, const void *key, const void *iv) {
    *context = (CipherContext){cipher ? cipher : context->cipher};
    if (!context->cipher) return 0;
    if (key) reads(key, context->cipher->key);
    if (iv) reads(iv, context->cipher->iv);
    return 1;
}

int EVP_DecryptInit_ex(CipherContext *context, const Cipher *cipher, void *engine, const void *key, const void *iv) {
    return context->decrypts = EVP_EncryptInit_ex(context, cipher, engine, key, iv);
}

int EVP_EncryptUpdate(CipherContext *context, void *out, int *written, const void *in, int length) {
    if (length < 0 || !context->cipher) return *written = 0;
    reads(in, length);
    int total = context->held + length, block = context->cipher->block;
    context->held = total % block;
    /* Decryption keeps the last whole block, which may be padding. */
    if (context->decrypts && block > 1 && total && !context->held) context->held = block;
    *written = total - context->held;
    /* It writes that block too, before it takes it back. */
    if (out && context->held == block && block > 1) __rave_writes(out, total);
    if (out) __rave_guess_bytes(out, *written);
    return 1;
}

int EVP_DecryptUpdate(CipherContext *context, void *out, int *written, const void *in, int length) {
    return EVP_EncryptUpdate(context, out, written, in, length);
}

int EVP_EncryptFinal_ex(CipherContext *context, void *out, int *written) {
    if (!context->cipher) return *written = 0;
    *written = context->cipher->block > 1 ? BLOCK : 0;
    if (*written) __rave_guess_bytes(out, *written);
    return 1;
}

int EVP_DecryptFinal_ex(CipherContext *context, void *out, int *written) {
    if (!context->cipher) return *written = 0;
    *written = context->cipher->block > 1 ? __rave_guess(0, BLOCK - 1) : 0;
    if (context->cipher->block > 1) __rave_guess_bytes(out, *written);
    return __rave_guess(0, 1);
}

int AES_set_encrypt_key(const void *key, int bits, void *schedule) {
    if (!key || !schedule) return -1;
    if (bits != 128 && bits != 192 && bits != 256) return -2;
    return hash(key, bits / 8, schedule, AES_KEY_BYTES), 0;
}

int AES_set_decrypt_key(const void *key, int bits, void *schedule) { return AES_set_encrypt_key(key, bits, schedule); }
void AES_encrypt(const void *in, void *out, const void *schedule) { reads(schedule, AES_KEY_BYTES), hash(in, BLOCK, out, BLOCK); }
void AES_decrypt(const void *in, void *out, const void *schedule) { reads(schedule, AES_KEY_BYTES), hash(in, BLOCK, out, BLOCK); }

void AES_cbc_encrypt(const void *in, void *out, size_t length, const void *schedule, void *iv, int encrypts) {
    size_t whole = (length + BLOCK - 1) / BLOCK * BLOCK;
    reads(schedule, AES_KEY_BYTES);
    hash(iv, BLOCK, iv, BLOCK);
    hash(in, encrypts ? length : whole, out, encrypts ? whole : length);
}

const void *TLS_method(void) { return "TLS"; }
const void *TLS_client_method(void) { return TLS_method(); }
const void *TLS_server_method(void) { return TLS_method(); }
void *SSL_CTX_new(const void *method) { return created(1); }
void SSL_CTX_free(void *context) { give_back(context); }

Connection *SSL_new(void *context) {
    if (!context) return NULL;
    reads(context, 1);
    Connection *connection = created(sizeof *connection);
    connection->descriptor = -1;
    return connection;
}

void SSL_free(Connection *connection) { give_back(connection); }
int SSL_set_fd(Connection *connection, int descriptor) { return connection->descriptor = descriptor, 1; }

/* A failure is 0 or -1, by whether the peer has closed the connection. */
static int attempt(Connection *connection, int success) {
    reads(connection, 1);
    return __rave_fails("SSL_connect") ? __rave_any(-1, 0, -1) : success;
}

int SSL_connect(Connection *connection) { return attempt(connection, 1); }
int SSL_accept(Connection *connection) { return attempt(connection, 1); }
int SSL_shutdown(Connection *connection) { return __rave_is_ignored() ? reads(connection, 1), 1 : attempt(connection, 1); }
int SSL_write(Connection *connection, const void *buffer, int size) { return size < 0 ? -1 : (reads(buffer, size), attempt(connection, size)); }

int SSL_read(Connection *connection, void *buffer, int size) {
    return size < 0 ? -1 : read(connection->descriptor, buffer, size < LONGEST_RECORD ? size : LONGEST_RECORD);
}
