/* Sockets. Each probe talks only to itself, over the loopback interface, and looks up no names. */
#include "probe.h"
#include <arpa/inet.h>
#include <netdb.h>
#include <poll.h>
#include <signal.h>

static struct sockaddr_in own;
#define OWN (struct sockaddr *)&own, sizeof own
#define SOCKET(name, type)               \
    int name = socket(AF_INET, type, 0); \
    NEED(name >= 0)
#define BOUND(name, type) \
    SOCKET(name, type);   \
    NEED(bind_to_free_port(name))
#define CALLING(server, client)  \
    BOUND(server, SOCK_STREAM);  \
    SOCKET(client, SOCK_STREAM); \
    NEED(!listen(server, 1) && !connect(client, OWN))
#define CONNECTED(near, far)              \
    CALLING(server, near);                \
    int far = accept(server, NULL, NULL); \
    NEED(far >= 0)

static int bind_to_free_port(int descriptor) {
    socklen_t length = sizeof own;
    own = (struct sockaddr_in){AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    return !bind(descriptor, OWN) && !getsockname(descriptor, (struct sockaddr *)&own, &length);
}

PROBE(socket, "socket") { WORKS(socket(AF_INET, SOCK_STREAM, 0) >= 0); }
PROBE(socket_of_no_kind, "") {
    int odd = EACH(int, 0, 1, 2);
    WORKS(socket(odd == 0 ? 999 : AF_INET, odd == 1 ? 99 : SOCK_STREAM, odd == 2 ? IPPROTO_UDP : 0) >= 0);
}
PROBE(bind, "bind") {
    SOCKET(one, SOCK_STREAM);
    WORKS(bind_to_free_port(one));
}
PROBE(bind_again, "") {
    BOUND(one, SOCK_STREAM);
    SOCKET(two, SOCK_STREAM);
    CALL(bind(one, OWN));
    CALL(bind(two, OWN));
}
PROBE(listen_fails, "listen") {
    BOUND(server, SOCK_STREAM);
    CALL(listen(server, 1));
}
PROBE(listen, "") {
    BOUND(server, EACH(int, SOCK_STREAM, SOCK_DGRAM));
    CALL(listen(server, 1));
}
PROBE(connect_refused, "connect") {
    BOUND(deaf, SOCK_STREAM);
    SOCKET(client, SOCK_STREAM);
    CALL(connect(client, OWN));
}
PROBE(connect_again, "") {
    CALLING(server, client);
    CALL(connect(client, OWN));
}
PROBE(connect_without_waiting, "") {
    BOUND(server, SOCK_STREAM);
    SOCKET(client, SOCK_STREAM | SOCK_NONBLOCK);
    NEED(!listen(server, 1));
    CALL(connect(client, OWN));
}
PROBE(accept, "accept") {
    struct sockaddr_in peer;
    socklen_t length = sizeof peer;
    CALLING(server, client);
    if (WORKS(accept(server, (struct sockaddr *)&peer, &length) >= 0))
        SEE(length), SEE(peer.sin_family), SEE(peer.sin_addr.s_addr);
}
PROBE(accept_nobody, "") {
    BOUND(server, SOCK_STREAM | SOCK_NONBLOCK);
    CALL(accept(server, NULL, NULL));
    NEED(!listen(server, 1));
    CALL(accept(server, NULL, NULL));
}
PROBE(getsockname, "getsockname") {
    struct sockaddr_storage address;
    socklen_t length = sizeof address;
    int descriptor = socket(EACH(int, AF_INET, AF_INET6, AF_UNIX), SOCK_STREAM, 0);
    if (WORKS(descriptor >= 0) && !CALL(getsockname(descriptor, (struct sockaddr *)&address, &length)))
        SEE(length), SEE(address.ss_family);
}
PROBE(getpeername, "getpeername") {
    struct sockaddr_in peer;
    socklen_t length = sizeof peer;
    CALLING(server, client);
    CALL(getpeername(EACH(int, client, server), (struct sockaddr *)&peer, &length));
}
PROBE(not_a_socket, "stdin=closed") {
    char byte;
    CALL(recv(0, &byte, 1, 0));
    CALL(send(0, "x", 1, 0));
    CALL(listen(0, 1));
    CALL(shutdown(0, SHUT_RD));
}
PROBE(setsockopt, "") {
    int on = 1;
    SOCKET(one, SOCK_STREAM);
    CALL(setsockopt(one, SOL_SOCKET, EACH(int, SO_REUSEADDR, SO_RCVTIMEO, 999), &on, sizeof on));
}
PROBE(getsockopt, "") {
    int value[2];
    socklen_t length = sizeof value;
    SOCKET(one, SOCK_STREAM);
    if (!CALL(getsockopt(one, SOL_SOCKET, EACH(int, SO_TYPE, SO_ERROR, 999), value, &length)))
        SEE(length), SEE(value[0]);
}
PROBE(send, "send") {
    CONNECTED(near, far);
    CALL(send(near, "text", 4, 0));
}
PROBE(send_unconnected, "") {
    SOCKET(one, EACH(int, SOCK_STREAM, SOCK_DGRAM));
    CALL(send(one, "text", 4, MSG_NOSIGNAL));
}
PROBE(recv, "recv") {
    char bytes[8];
    CONNECTED(near, far);
    NEED(send(near, "text", 4, 0) == 4 && !close(near));
    CALL(recv(far, bytes, 8, EACH(int, 0, MSG_PEEK, MSG_WAITALL)));
    CALL(recv(far, bytes, 8, 0));
}
PROBE(recv_nothing, "") {
    char byte;
    CONNECTED(near, far);
    CALL(recv(EACH(int, far, server), &byte, 1, MSG_DONTWAIT));
}
PROBE(reset, "") {
    char byte;
    CONNECTED(near, far);
    NEED(send(near, "x", 1, 0) == 1 && recv(far, &byte, 1, MSG_PEEK) == 1);
    close(far);
    CALL(read(near, &byte, 1));
}
PROBE(shutdown_fails, "shutdown") {
    CONNECTED(near, far);
    CALL(shutdown(near, SHUT_WR));
}
PROBE(shutdown, "") {
    CONNECTED(near, far);
    CALL(shutdown(near, EACH(int, SHUT_WR, 9)));
    CALL(send(near, "x", 1, MSG_NOSIGNAL));
}
PROBE(datagrams, "recv=EINTR") {
    char bytes[4];
    struct sockaddr_in peer;
    socklen_t length = sizeof peer;
    int way = EACH(int, 0, 1, 2);
    BOUND(one, SOCK_DGRAM);
    CALL(sendto(one, "too long", way == 2 ? 0 : 8, 0, OWN));
    if (CALL(recvfrom(one, bytes, 4, way == 1 ? MSG_TRUNC : 0, (struct sockaddr *)&peer, &length)) >= 0)
        SEE(length);
}
PROBE(datagram_too_long, "") {
    static char bytes[70000];
    BOUND(one, SOCK_DGRAM);
    CALL(sendto(one, bytes, sizeof bytes, 0, OWN));
}
PROBE(poll_unconnected, "") {
    SOCKET(one, SOCK_STREAM);
    struct pollfd watched = {one, POLLIN};
    SEE(poll(&watched, 1, 0));
    SEE(watched.revents);
}

#define ADDRESSES                                                                                \
    EACH(char *, "127.0.0.1", "127.1", "0x7f.0.0.1", "127.0.0.01", "127.0.0.256", "127.0.0.1 x", \
         "2130706433", "::1", "")
PROBE(inet_pton, "") {
    unsigned address;
    if (SEE(inet_pton(AF_INET, ADDRESSES, &address))) SEE(address);
}
PROBE(inet_pton_of_input, "") {
    unsigned address;
    if (SEE(inet_pton(AF_INET, typed(ADDRESSES), &address))) SEE(address);
}
PROBE(inet_pton_6, "") {
    unsigned char bytes[16];
    if (SEE(inet_pton(AF_INET6, EACH(char *, "::1", "::ffff:127.0.0.1", ":::", "127.0.0.1"), bytes)))
        SEE(bytes[15]);
}
PROBE(inet_pton_of_no_family, "") {
    char bytes[16];
    CALL(inet_pton(AF_UNIX, "127.0.0.1", bytes));
}
PROBE(inet_aton, "") {
    struct in_addr address;
    if (SEE(inet_aton(ADDRESSES, &address))) SEE(address.s_addr);
}
PROBE(inet_addr, "") { SEE(inet_addr(typed(ADDRESSES))); }
PROBE(inet_ntop, "") {
    char text[46], bytes[16] = {127, 0, 0, 1};
    if (WORKS(inet_ntop(EACH(int, AF_INET, AF_INET6, AF_UNIX), bytes, text, 46))) SEE(strlen(text));
}
PROBE(inet_ntop_no_room, "") {
    char text[9], bytes[4] = {127, 0, 0, 1};
    WORKS(inet_ntop(AF_INET, bytes, text, 9));
}
PROBE(inet_ntoa, "") { SEE(strlen(inet_ntoa((struct in_addr){htonl(INADDR_LOOPBACK)}))); }

static void look_up(const char *host, const char *service, int type, int flags) {
    struct addrinfo *list, hints = {.ai_socktype = type, .ai_flags = AI_NUMERICHOST | AI_NUMERICSERV | flags};
    NEED(!SEE(getaddrinfo(host, service, &hints, &list)));
    for (struct addrinfo *at = list; at; at = SEE(at->ai_next != NULL) ? at->ai_next : NULL)
        SEE(at->ai_family), SEE(at->ai_socktype), SEE(at->ai_protocol), SEE(at->ai_addrlen),
            SEE(at->ai_canonname != NULL);
    freeaddrinfo(list);
}
PROBE(getaddrinfo, "") { look_up(EACH(char *, "127.0.0.1", "::1", "no number"), "80", SOCK_STREAM, 0); }
PROBE(getaddrinfo_any_type, "") { look_up("127.0.0.1", "80", 0, 0); }
PROBE(getaddrinfo_flags, "") {
    look_up("127.0.0.1", "80", SOCK_DGRAM, EACH(int, AI_CANONNAME, AI_PASSIVE, 1 << 20));
}
PROBE(getaddrinfo_bad_request, "") { look_up("127.0.0.1", "80", EACH(int, 99, SOCK_RAW), 0); }
PROBE(gai_strerror, "") {
    SEE(strlen(gai_strerror(EACH(int, EAI_NONAME, EAI_AGAIN, EAI_ADDRFAMILY, EAI_SYSTEM, 99))));
}
PROBE(hstrerror, "") { SEE(strlen(hstrerror(EACH(int, HOST_NOT_FOUND, TRY_AGAIN, NO_DATA, 99)))); }
PROBE(gethostbyname, "") {
    struct hostent *host = gethostbyname("127.0.0.1");
    if (SEE(host != NULL))
        SEE(host->h_addrtype), SEE(host->h_length), SEE(strlen(host->h_name)),
            SEE(host->h_addr_list[1] != NULL);
}
PROBE(getservbyport, "open=EMFILE") {
    struct servent *service = getservbyport(htons(EACH(int, 80, 53, 0)), "tcp");
    if (SEE(service != NULL)) SEE(strlen(service->s_name)), SEE(service->s_aliases[0] != NULL);
}
