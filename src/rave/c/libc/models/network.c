/* Sockets. A peer may send anything. */
#include <errno.h>
#include <netinet/in.h>
#include <poll.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/un.h>

#include "rave.h"

long read(int, void *, size_t), write(int, const void *, size_t);

const struct in6_addr in6addr_any = IN6ADDR_ANY_INIT;
const struct in6_addr in6addr_loopback = IN6ADDR_LOOPBACK_INIT;

enum { TYPE_BITS = 0xF, ALWAYS_POLLED = POLLERR | POLLHUP };

static int on_socket(int descriptor) { return __rave_is_socket(descriptor) - 1; }
static int family(void) { return __rave_fact(RAVE_FAMILY, AF_UNIX, AF_INET6, AF_INET); }
static int type(void) { return __rave_fact(RAVE_TYPE, SOCK_STREAM, SOCK_DGRAM, SOCK_STREAM); }

/* Of the socket that was examined last. It is cut to the room that there is, but its length is not. */
static void fill_address(void *address, socklen_t *length) {
    if (!address) return;
    union { struct sockaddr_in v4; struct sockaddr_in6 v6; struct sockaddr_un local; } peer;
    socklen_t size = sizeof peer.v4;
    if (family() == AF_INET) {
        peer.v4 = (struct sockaddr_in){AF_INET, __rave_any(1, 65535, 80), {__rave_any(0, 0xFFFFFFFF, 0x100007F)}};
    } else if (family() == AF_INET6) {
        peer.v6 = (struct sockaddr_in6){AF_INET6, __rave_any(0, 65535, 80), .sin6_scope_id = __rave_any(0, 0xFFFF, 0)};
        __rave_any_bytes(&peer.v6.sin6_addr, sizeof peer.v6.sin6_addr);
        size = sizeof peer.v6;
    } else {
        __rave_guess_bytes(&peer, sizeof peer);
        peer.local.sun_family = family();
        size = __rave_guess(sizeof(sa_family_t), sizeof peer.local + 1);
    }
    size_t kept = *length < size ? *length : size;
    memcpy(address, &peer, kept < sizeof peer ? kept : sizeof peer);
    *length = size;
}

static int new_socket(int domain, int kind) {
    int descriptor = __rave_channel(kind == SOCK_STREAM ? RAVE_PEER : RAVE_MESSAGES);
    __rave_set_fact(RAVE_FAMILY, domain);
    __rave_set_fact(RAVE_TYPE, kind);
    return descriptor;
}

int socket(int domain, int kind, int protocol) {
    if (domain != AF_INET && domain != AF_INET6 && domain != AF_UNIX) __rave_approximate("a rare kind of socket");
    int descriptor = new_socket(domain, kind & TYPE_BITS);
    __rave_set_fact(RAVE_IS_CONNECTED, 0);
    __rave_set_fact(RAVE_IS_LISTENING, 0);
    return descriptor;
}

int bind(int descriptor, __CONST_SOCKADDR_ARG address, socklen_t length) {
    __rave_reads(address.__sockaddr__, length);
    if (on_socket(descriptor)) return -1;
    if (__rave_fact(RAVE_HAS_ADDRESS, 0, 0, 0)) __rave_doubt(); /* the first try may have failed */
    return __rave_set_fact(RAVE_HAS_ADDRESS, 1), 0;
}

int connect(int descriptor, __CONST_SOCKADDR_ARG address, socklen_t length) {
    __rave_reads(address.__sockaddr__, length);
    if (on_socket(descriptor)) return -1;
    return __rave_set_fact(RAVE_IS_CONNECTED, 1), 0;
}

int listen(int descriptor, int backlog) {
    if (on_socket(descriptor)) return -1;
    if (type() == SOCK_DGRAM) return __rave_refuse(EOPNOTSUPP);
    if (__rave_is_new() && family() == AF_UNIX && !__rave_fact(RAVE_HAS_ADDRESS, 0, 0, 0)) return __rave_refuse(EINVAL);
    return __rave_set_fact(RAVE_IS_LISTENING, 1), 0;
}

static int is_connected(void) { return __rave_fact(RAVE_IS_CONNECTED, 1, 1, 1); }

int shutdown(int descriptor, int how) {
    if (on_socket(descriptor)) return -1;
    if ((unsigned)how > SHUT_RDWR) return __rave_refuse(EINVAL);
    if (how != SHUT_RD) __rave_set_fact(RAVE_IS_SHUT, 1);
    return 0;
}

int accept(int descriptor, __SOCKADDR_ARG address, socklen_t *length) {
    if (on_socket(descriptor)) return -1;
    if (!__rave_fact(RAVE_IS_LISTENING, 1, 1, 1)) return __rave_refuse(type() == SOCK_DGRAM ? EOPNOTSUPP : EINVAL);
    if (!__rave_more()) return __rave_fail("accept");
    on_socket(descriptor); /* again, as another thread may have had its turn */
    fill_address(address.__sockaddr__, length);
    return new_socket(family(), type());
}

int accept4(int descriptor, __SOCKADDR_ARG address, socklen_t *length, int flags) {
    if (flags & ~(SOCK_NONBLOCK | SOCK_CLOEXEC)) return __rave_refuse(EINVAL);
    int peer = accept(descriptor, address, length);
    if (peer >= 0) __rave_set_flags(peer, flags);
    return peer;
}

int getsockname(int descriptor, __SOCKADDR_ARG address, socklen_t *length) {
    if (on_socket(descriptor)) return -1;
    socklen_t room = *length;
    fill_address(address.__sockaddr__, length);
    /* The address follows from what was bound or connected to. */
    socklen_t size = room < *length ? room : *length;
    if (size > sizeof(sa_family_t)) __rave_guess_bytes(address.__sockaddr__->sa_data, size - sizeof(sa_family_t));
    return 0;
}

int getpeername(int descriptor, __SOCKADDR_ARG address, socklen_t *length) {
    if (on_socket(descriptor)) return -1;
    return is_connected() ? getsockname(descriptor, address, length) : __rave_refuse(ENOTCONN);
}

int setsockopt(int descriptor, int level, int name, const void *value, socklen_t length) {
    __rave_reads(value, length);
    return on_socket(descriptor);
}

int getsockopt(int descriptor, int level, int name, void *value, socklen_t *length) {
    if (on_socket(descriptor)) return -1;
    /* Most options are one number. */
    int is_number = level == SOL_SOCKET && name >= SO_DEBUG && name <= SO_PRIORITY;
    __rave_writes(value, *length);
    if (is_number && *length > sizeof(int)) *length = sizeof(int);
    __rave_guess_bytes(value, *length);
    return 0;
}

ssize_t recv(int descriptor, void *buffer, size_t size, int flags) {
    if (on_socket(descriptor)) return -1;
    if (!is_connected() && type() == SOCK_STREAM) return __rave_refuse(ENOTCONN);
    if (flags & ~(MSG_DONTWAIT | MSG_WAITALL | MSG_TRUNC | MSG_NOSIGNAL)) __rave_approximate("a rare flag of recv");
    int has_messages = type() != SOCK_STREAM;
    if (flags & MSG_TRUNC && !has_messages) buffer = __rave_lasting(size); /* it discards them */
    ssize_t count = read(descriptor, buffer, size);
    if (flags & MSG_TRUNC && has_messages && count == size) count += __rave_any(0, 65535, 0);
    return count;
}

ssize_t recvfrom(int descriptor, void *buffer, size_t size, int flags, __SOCKADDR_ARG address,
                 socklen_t *length) {
    ssize_t count = recv(descriptor, buffer, size, flags);
    if (count < 0 || !address.__sockaddr__ || on_socket(descriptor)) return count;
    if (type() == SOCK_STREAM && family() != AF_UNIX) *length = 0;
    else if (is_connected()) getsockname(descriptor, address, length);
    else fill_address(address.__sockaddr__, length);
    return count;
}

ssize_t sendto(int descriptor, const void *buffer, size_t size, int flags,
               __CONST_SOCKADDR_ARG address, socklen_t length) {
    if (address.__sockaddr__) __rave_reads(address.__sockaddr__, length);
    if (size) __rave_reads(buffer, size);
    if (on_socket(descriptor)) return -1;
    if (__rave_fact(RAVE_IS_SHUT, 0, 0, 0)) return __rave_refuse(EPIPE);
    if (!is_connected() && (!address.__sockaddr__ || type() == SOCK_STREAM)) __rave_doubt(); /* it fails */
    return write(descriptor, buffer, size);
}

ssize_t send(int descriptor, const void *buffer, size_t size, int flags) {
    return sendto(descriptor, buffer, size, flags, (struct sockaddr *)NULL, 0);
}

/* Whether something has arrived is up to the world. Whether there is room depends on more. */
static int is_ready(int wanted) { return wanted & POLLOUT ? __rave_usually(0, 1, 1) : __rave_any(0, 1, 1); }

static int keep_some(int count, fd_set *set, int wanted) {
    int ready = 0;
    for (int descriptor = 0; set && descriptor < count && descriptor < FD_SETSIZE; descriptor++) {
        if (!FD_ISSET(descriptor, set)) continue;
        if (!__rave_is_open(descriptor)) return -3 * FD_SETSIZE;
        int known = __rave_readiness(descriptor);
        if (known < 0 ? is_ready(wanted) : known & wanted) ready++;
        else FD_CLR(descriptor, set);
    }
    for (int descriptor = count; set && descriptor % NFDBITS; descriptor++) FD_CLR(descriptor, set);
    return ready;
}

int select(int count, fd_set *reading, fd_set *writing, fd_set *odd, struct timeval *limit) {
    if (count < 0 || (limit && (limit->tv_sec < 0 || limit->tv_usec < 0))) return __rave_refuse(EINVAL);
    if (!__rave_more()) return __rave_fail("select");
    int ready = keep_some(count, reading, POLLIN | ALWAYS_POLLED) + keep_some(count, writing, POLLOUT | POLLERR)
        + keep_some(count, odd, POLLPRI);
    if (ready < 0) return -1;
    if (!ready && !limit) __rave_stop();
    if (limit) { /* Linux leaves there the time that it has not waited. */
        long seconds = ready ? __rave_guess(0, 1l << 40) : 0;
        __rave_assume(seconds <= limit->tv_sec);
        if (!ready) __rave_pass_time(limit->tv_sec, 1000 * limit->tv_usec);
        *limit = (struct timeval){seconds, ready ? __rave_guess(0, 999999) : 0};
    }
    return ready;
}

static int events_of(const struct pollfd *watched) {
    if (watched->fd < 0) return 0;
    if (!__rave_is_known(watched->fd)) return POLLNVAL;
    int known = __rave_readiness(watched->fd);
    if (known >= 0) return known & (watched->events | ALWAYS_POLLED);
    if (!is_ready(watched->events)) return 0;
    int events = __rave_any(1, 0x7FFF, watched->events ? watched->events : POLLHUP);
    __rave_assume(!(events & ~(watched->events | ALWAYS_POLLED | POLLNVAL)));
    __rave_real_if(!(events & ~(POLLIN | POLLOUT | ALWAYS_POLLED)));
    return events;
}

int poll(struct pollfd *watched, nfds_t count, int limit) {
    if (!__rave_more()) return __rave_fail("poll");
    int ready = 0;
    for (nfds_t at = 0; at < count; at++) ready += (watched[at].revents = events_of(watched + at)) != 0;
    if (!ready && limit < 0) __rave_stop();
    if (!ready) __rave_pass_time(0, 1000000l * limit);
    return ready;
}

/* What the program's epoll instances watch. Each wait tells of one descriptor, and they take turns. */
enum { MOST_WATCHED = 32 };
static struct { int instance, descriptor, socket; struct epoll_event event; } watches[MOST_WATCHED];
static int watch_count, next_watch, sockets_watched;

int epoll_create1(int flags) {
    return flags & ~EPOLL_CLOEXEC ? __rave_refuse(EINVAL) : __rave_channel(RAVE_NEW_FILE);
}

int epoll_create(int size) { return size > 0 ? epoll_create1(0) : __rave_refuse(EINVAL); }

/* One that was closed is no longer watched, even if its number is in use again. */
static void forget_closed(void) {
    for (int at = watch_count; at--;)
        if (!__rave_is_known(watches[at].descriptor) || __rave_fact(RAVE_WATCHED_AS, 0, 0, 0) != watches[at].socket)
            watches[at] = watches[--watch_count];
}

int epoll_ctl(int instance, int operation, int descriptor, struct epoll_event *event) {
    forget_closed();
    if (!__rave_is_open(instance) || !__rave_is_open(descriptor)) return -1;
    int at = 0, socket = __rave_fact(RAVE_WATCHED_AS, 0, 0, 0);
    if (!__rave_fact(RAVE_TYPE, 0, 0, 0)) __rave_approximate("what epoll tells of other files than sockets");
    while (at < watch_count && (watches[at].instance != instance || watches[at].descriptor != descriptor)) at++;
    if ((at < watch_count) == (operation == EPOLL_CTL_ADD)) return __rave_refuse(at < watch_count ? EEXIST : ENOENT);
    if (operation == EPOLL_CTL_DEL) return watches[at] = watches[--watch_count], 0;
    if (at == MOST_WATCHED) __rave_stop();
    if (!socket) __rave_set_fact(RAVE_WATCHED_AS, socket = ++sockets_watched);
    watches[at].instance = instance, watches[at].descriptor = descriptor, watches[at].socket = socket;
    watches[at].event = *event, watch_count += at == watch_count;
    return 0;
}

int epoll_wait(int instance, struct epoll_event *events, int most, int limit) {
    if (most <= 0) return __rave_refuse(EINVAL);
    if (!__rave_more()) return __rave_fail("epoll_wait");
    forget_closed();
    for (int left = watch_count; left; left--) {
        int at = next_watch++ % watch_count;
        unsigned wanted = watches[at].event.events & (EPOLLIN | EPOLLOUT);
        if (watches[at].instance != instance || !wanted || !__rave_any(0, 1, 1)) continue;
        __rave_is_known(watches[at].descriptor);
        *events = watches[at].event, events->events = __rave_fact(RAVE_IS_LISTENING, 0, 0, 0) ? EPOLLIN : wanted;
        if (watches[at].event.events & EPOLLONESHOT) watches[at].event.events = 0;
        return 1;
    }
    if (limit < 0) __rave_stop();
    return __rave_pass_time(0, 1000000l * limit), 0;
}
