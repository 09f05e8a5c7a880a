#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vendor/absent.h>

static void show(const lib_conn *conn, struct lib_peer *peer) {
    printf("%s %d %f\n", conn->name, peer->address.port, conn->load);
    conn->handlers[2](conn, *peer->count);
}

int main(int argc, char **argv) {
    struct lib_peer peer = {.address = {0}, .count = NULL};
    lib_conn *conn = lib_open(LIB_DEFAULT_HOST, LIB_READ | LIB_WRITE);
    char name[8];
    if (!conn || argc < 2) return LIB_EXIT_USAGE;
    conn->options.retries = 3;
    puts(conn->banner);
    strcpy(name, argv[1]); // flaw: 787
    show(conn, &peer);
    return 0;
}
