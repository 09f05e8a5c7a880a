/* Network addresses as text, and looking up names */
#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/in.h>
#include <string.h>

#include "rave.h"

int snprintf(char *, size_t, const char *, ...), isspace(int);
unsigned long strtoul(const char *, char **, int);

enum { LONGEST_NAME = NI_MAXHOST - 1 };
#define IN_A_NAME "^ \t\n#"

static int parse_dotted_quad(const char *text, unsigned char *address) {
    unsigned char bytes[4];
    for (int part = 0; part < 4; part++) {
        int value = 0, digits = 0;
        for (; *text >= '0' && *text <= '9' && digits < 4; digits++) value = 10 * value + *text++ - '0';
        if (!digits || value > 255 || (digits > 1 && text[-digits] == '0')) return 0;
        if (*text++ != (part < 3 ? '.' : 0)) return 0;
        bytes[part] = value;
    }
    return memcpy(address, bytes, 4), 1;
}

int inet_pton(int family, const char *text, void *address) {
    if (family == AF_INET6) return __rave_parse_ipv6(text, address);
    if (family != AF_INET) return __rave_refuse(EAFNOSUPPORT);
    int found = __rave_recognise_ipv4(text, address);
    return found < 0 ? parse_dotted_quad(text, address) : found;
}

/* One to four numbers in any base, of which the last fills the rest. Gives where they end. */
static const char *parse_numbers(const char *text, struct in_addr *address) {
    unsigned long high = 0;
    int error = errno;
    for (int part = 0; *text >= '0' && *text <= '9'; part++, text++) {
        unsigned long value = strtoul(text, (char **)&text, 0);
        errno = error;
        if (*text != '.') {
            if (value > 0xFFFFFFFF >> 8 * part || (*text && !isspace((unsigned char)*text))) break;
            address->s_addr = __builtin_bswap32(high | value);
            return text;
        }
        if (part == 3 || value > 255) break;
        high |= value << (24 - 8 * part);
    }
    return NULL;
}

/* Unlike inet_pton, it accepts anything after a space. */
int inet_aton(const char *text, struct in_addr *address) {
    struct in_addr unwanted;
    if (!address) address = &unwanted;
    if (!__rave_is_fixed(text)) {
        if (__rave_any(0, 1, 1) && __rave_recognise_ipv4(text, address) > 0) return 1;
        __rave_leave_out("the rarer ways to write an address");
    }
    return parse_numbers(text, address) != NULL;
}

in_addr_t inet_addr(const char *text) {
    struct in_addr address;
    return inet_aton(text, &address) ? address.s_addr : INADDR_NONE;
}

const char *inet_ntop(int family, const unsigned char *bytes, char *text, socklen_t size) {
    if (family != AF_INET && family != AF_INET6) return __rave_refuse(EAFNOSUPPORT), NULL;
    char own[INET6_ADDRSTRLEN];
    long length = family == AF_INET
        ? snprintf(own, sizeof own, "%d.%d.%d.%d", bytes[0], bytes[1], bytes[2], bytes[3])
        : __rave_print_ipv6(bytes, own);
    if (length < 0) length = strlen(strcpy(own, __rave_guess_string(2, 39, "0123456789abcdef:.")));
    if (length >= size) return __rave_refuse(ENOSPC), NULL;
    return strcpy(text, own);
}

char *inet_ntoa(struct in_addr address) {
    static char text[18];
    memset(text, 0, sizeof text);
    return (char *)inet_ntop(AF_INET, (unsigned char *)&address, text, sizeof text);
}

int *__h_errno_location(void) {
    static _Thread_local int error;
    return &error;
}

/* A list that ends in NULL, with as many texts as the system has. */
static char **aliases(void) {
    char **list = __rave_lasting(2 * sizeof *list);
    list[0] = list[1] = NULL;
    __rave_leave_out("the aliases of a host or a service, beyond the first");
    if (__rave_any(0, 1, 0)) list[0] = __rave_any_string(1, LONGEST_NAME, IN_A_NAME);
    return list;
}

static struct hostent *describe_host(const char *name, const void *known, int family, int size) {
    static struct hostent host;
    static char *none;
    if (!name && __rave_fails("gethostbyname"))
        return *__h_errno_location() = __rave_any(NETDB_INTERNAL, NO_DATA, HOST_NOT_FOUND), NULL;
    size_t count = known ? 1 : __rave_any(1, 64, 1);
    char *bytes = __rave_lasting(count * size), **list = __rave_lasting((count + 1) * sizeof *list);
    if (known) memcpy(bytes, known, size);
    else __rave_any_bytes(bytes, count * size);
    size_t at = 0;
    for (; at < count; at++) list[at] = bytes + at * size;
    list[at] = NULL;
    __rave_overwrite(host.h_name);
    __rave_overwrite(host.h_addr_list ? host.h_addr_list[0] : NULL);
    host = (struct hostent){
        name ? strcpy(__rave_lasting(strlen(name) + 1), name) : __rave_any_string(1, LONGEST_NAME, IN_A_NAME),
        name ? &none : aliases(), family, size, list};
    return &host;
}

struct hostent *gethostbyname(const char *name) {
    struct in_addr address;
    if (__rave_is_fixed(name) && parse_dotted_quad(name, (unsigned char *)&address))
        return describe_host(name, &address, AF_INET, sizeof address);
    if (__rave_is_fixed(name) && __rave_has_word(name, "^[0-9]")) __rave_approximate("the rarer ways to write an address");
    return describe_host(NULL, NULL, AF_INET, sizeof address);
}

struct hostent *gethostbyaddr(const void *address, socklen_t length, int family) {
    __rave_reads(address, length);
    return describe_host(NULL, address, family, length);
}

struct servent *getservbyport(int port, const char *protocol) {
    static struct servent service;
    if (protocol) __rave_reads_text(protocol);
    if (__rave_fails("getservbyport")) return NULL;
    __rave_overwrite(service.s_name);
    char *name = __rave_any_string(1, LONGEST_NAME, IN_A_NAME);
    service = (struct servent){name, aliases(), port, protocol ? strcpy(__rave_lasting(strlen(protocol) + 1), protocol) : __rave_any_string(1, LONGEST_NAME, IN_A_NAME)};
    return &service;
}

typedef union { struct sockaddr_in v4; struct sockaddr_in6 v6; } Address;
typedef struct { struct addrinfo about; Address address; } Entry;

/* An entry for each type of socket that the hints allow. Gives where the next one goes. */
static struct addrinfo **append(struct addrinfo **last, Address *address, const struct addrinfo *hints, int is_named) {
    static const int protocols[] = {[SOCK_STREAM] = IPPROTO_TCP, [SOCK_DGRAM] = IPPROTO_UDP, [SOCK_RAW] = 0};
    for (int type = SOCK_STREAM; type <= SOCK_RAW; type++) {
        if (hints->ai_socktype ? type != hints->ai_socktype : hints->ai_protocol && hints->ai_protocol != protocols[type])
            continue;
        if (is_named && !hints->ai_socktype && type != SOCK_STREAM && __rave_any(0, 1, type == SOCK_RAW)) continue;
        int family = address->v4.sin_family;
        size_t size = family == AF_INET ? sizeof address->v4 : sizeof address->v6;
        Entry *entry = __rave_handle(sizeof entry->about + size);
        entry->about = (struct addrinfo){hints->ai_flags, family, type, protocols[type], size, (void *)&entry->address};
        memcpy(&entry->address, address, size);
        *last = &entry->about;
        last = &entry->about.ai_next;
    }
    return last;
}

static int lookup_error(int is_offline) {
    static const signed char codes[] = {-EAI_NONAME, -EAI_AGAIN, -EAI_FAIL, -EAI_MEMORY, -EAI_SYSTEM, -EAI_NODATA,
                                        -EAI_SERVICE, -EAI_ADDRFAMILY, -EAI_FAMILY, -EAI_SOCKTYPE, -EAI_BADFLAGS, 0};
    int code = -__rave_one_of(is_offline ? "\12\2\3\4\13\5\10\11\6\7\1" : (const char *)codes);
    __rave_real_if(is_offline ? code == EAI_MEMORY : (code != EAI_FAMILY) & (code != EAI_SOCKTYPE) & (code != EAI_BADFLAGS));
    return code;
}

static int parse_numeric(const char *name, Address *address, int family) {
    if (family != AF_INET6 && inet_pton(AF_INET, name, &address->v4.sin_addr) > 0) return address->v4.sin_family = AF_INET;
    if (family != AF_INET && inet_pton(AF_INET6, name, &address->v6.sin6_addr) > 0) return address->v6.sin6_family = AF_INET6;
    return 0;
}

int getaddrinfo(const char *name, const char *service, const struct addrinfo *given, struct addrinfo **result) {
    struct addrinfo hints = given ? *given : (struct addrinfo){0}, *first = NULL, **last = &first;
    int family = hints.ai_family, is_numeric = hints.ai_flags & AI_NUMERICHOST;
    if (!name && !service) return EAI_NONAME;
    if (family && family != AF_INET && family != AF_INET6) return EAI_FAMILY;
    if (hints.ai_flags & ~(AI_PASSIVE | AI_NUMERICHOST | AI_NUMERICSERV | AI_CANONNAME | AI_ADDRCONFIG)
        || (unsigned)hints.ai_socktype > SOCK_DGRAM || (hints.ai_protocol && hints.ai_protocol != IPPROTO_TCP && hints.ai_protocol != IPPROTO_UDP))
        __rave_approximate("a rare hint for getaddrinfo");
    char *end = "";
    int is_fixed = !service || __rave_is_fixed(service);
    unsigned port = service && is_fixed ? strtoul(service, &end, 10) : 0;
    int is_named = *end || !is_fixed;
    if (is_named && hints.ai_flags & AI_NUMERICSERV) __rave_approximate("whether a service is a number");
    if (is_named) port = __rave_guess(0, 65535);
    Address address = {.v6.sin6_port = __builtin_bswap16(port)};
    int is_known = name && (is_numeric || __rave_is_fixed(name)) && parse_numeric(name, &address, family);
    if (name && !is_known && is_numeric) {
        __rave_leave_out("the rarer ways to write an address");
        return EAI_NONAME;
    }
    int is_offline = (is_known || !name) && !is_named && given && !(hints.ai_flags & AI_ADDRCONFIG);
    if (__rave_fails("getaddrinfo")) return lookup_error(is_offline);
    if (is_known) append(last, &address, &hints, is_named);
    else for (int count = 0; !count || (name ? __rave_more() : !family && count < 2 && __rave_usually(0, 1, 1)); count += count < 2) {
        address.v6.sin6_family = family ? family : (name ? __rave_any(0, 1, 0) : __rave_usually(0, 1, count)) ? AF_INET6 : AF_INET;
        void *bytes = address.v6.sin6_family == AF_INET ? (void *)&address.v4.sin_addr : &address.v6.sin6_addr;
        size_t size = address.v6.sin6_family == AF_INET ? 4 : 16;
        if (name) __rave_any_bytes(bytes, size);
        else __rave_guess_bytes(bytes, size);
        last = append(last, &address, &hints, is_named);
    }
    if (!first) return EAI_SERVICE;
    if (hints.ai_flags & AI_CANONNAME)
        first->ai_canonname = is_known ? strcpy(__rave_lasting(strlen(name) + 1), name) : __rave_any_string(1, LONGEST_NAME, IN_A_NAME);
    *result = first;
    return 0;
}

void freeaddrinfo(struct addrinfo *list) {
    while (list) {
        struct addrinfo *next = list->ai_next;
        if (list->ai_canonname) __rave_release(list->ai_canonname);
        __rave_release(list);
        list = next;
    }
}

void herror(const char *text) {
    if (text) __rave_reads_text(text);
}

/* A machine with one network card. Others have more, and IPv6. */
int getifaddrs(struct ifaddrs **first) {
    struct { struct ifaddrs card; struct sockaddr_in address, mask; char name[8]; } *list = __rave_handle(sizeof *list);
    memset(list, 0, sizeof *list);
    list->address = (struct sockaddr_in){AF_INET, 0, {__rave_any(1, 0xFFFFFFFE, 0x020200C0)}};
    list->mask = (struct sockaddr_in){AF_INET, 0, {0xFFFFFF}};
    list->card.ifa_name = strcpy(list->name, "eth0");
    list->card.ifa_flags = IFF_UP | IFF_RUNNING | IFF_MULTICAST;
    list->card.ifa_addr = (struct sockaddr *)&list->address;
    list->card.ifa_netmask = (struct sockaddr *)&list->mask;
    return *first = &list->card, 0;
}

void freeifaddrs(struct ifaddrs *first) {
    if (first) __rave_release(first);
}
