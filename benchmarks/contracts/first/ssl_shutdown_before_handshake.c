// flawed: Just run it: SSL_shutdown returns -1 before a handshake, and that is the index.
#include <openssl/ssl.h>
#include <stdio.h>

int main(void) {
    const char *states[] = {"half closed", "closed"};
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    if (!context) return 1;
    SSL *connection = SSL_new(context);
    if (connection) puts(states[SSL_shutdown(connection)]);
    SSL_free(connection);
    SSL_CTX_free(context);
    return 0;
}
