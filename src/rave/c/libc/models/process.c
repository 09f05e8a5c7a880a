/* Processes, users and the machine */
#include <errno.h>
#include <pwd.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "rave.h"

int fclose(void *);

enum { HIGHEST_PID = 4194303, HIGHEST_ID = 0xFFFFFFFE, MOST_CHILDREN = 4096, LONGEST_HOST_NAME = 64 };
enum { CLOCK_TICKS = 2, PAGE_SIZE = 30, PROCESSORS = 83, PROCESSORS_ONLINE = 84 };

static int own_pid, parent = -1, children[MOST_CHILDREN], child_count, is_new_child;

int getpid(void) { return own_pid ? own_pid : (own_pid = __rave_any(1, HIGHEST_PID, 4321)); }
int getpagesize(void) { return 4096; }

/* It changes when the parent ends. */
int getppid(void) {
    int now = __rave_any(0, HIGHEST_PID, 1);
    __rave_assume(now != getpid());
    if (parent >= 0) __rave_real_if((now == parent) | (now == 1));
    return parent = now;
}

/* A program can be installed to run with the rights of its owner, so the two need not agree. */
static long users[2] = {-1, -1}, groups[2] = {-1, -1};
static unsigned identity(long *id) { return *id < 0 ? *id = __rave_any(0, HIGHEST_ID, 1000) : *id; }

uid_t getuid(void) { return identity(users); }
uid_t geteuid(void) { return identity(users + 1); }
gid_t getgid(void) { return identity(groups); }
gid_t getegid(void) { return identity(groups + 1); }

static int become(long *ids, unsigned id) {
    if (id > HIGHEST_ID) return __rave_refuse(EINVAL);
    if (!geteuid()) ids[0] = id;
    else if (id != identity(ids) && id != identity(ids + 1)) __rave_doubt(); /* it takes a saved one, or a capability */
    ids[1] = id;
    return 0;
}

int setuid(uid_t user) { return become(users, user); }
int setgid(gid_t group) { return become(groups, group); }

/* Only a new child is sure to lead no process group. */
int setsid(void) {
    int was_new = is_new_child;
    is_new_child = 0;
    return !was_new && __rave_fails("setsid") ? -1 : getpid();
}

long sysconf(int name) {
    if (name == PAGE_SIZE) return getpagesize();
    if (name == CLOCK_TICKS) return 100;
    if (name == PROCESSORS || name == PROCESSORS_ONLINE) return __rave_guess(1, 8192);
    __rave_clobber_errno();
    /* It gives -1 for a name that it does not know, and for a limit that there is not. */
    return __rave_guess(0, 1) ? -1 : __rave_guess(0, -1ul >> 1);
}

/* Each of the two functions has an entry of its own. */
static struct passwd *describe_user(const char *name, uid_t user) {
    static struct passwd entries[2];
    struct passwd *entry = entries + !name;
    char **fields[] = {&entry->pw_name, &entry->pw_passwd, &entry->pw_gecos, &entry->pw_dir, &entry->pw_shell};
    /* Without an entry, there is no error either. */
    if (__rave_reads_errno() && __rave_any(0, 1, 0)) return __rave_refuse(0), NULL;
    for (int at = 0; at < 5; at++) {
        char *text = at || !name ? __rave_any_string(!at, -1, at < 4 ? "^:\n" : "^\n")
                                 : strcpy(__rave_lasting(strlen(name) + 1), name);
        __rave_overwrite(*fields[at]);
        *fields[at] = text;
    }
    entry->pw_uid = name ? __rave_usually(0, HIGHEST_ID, strcmp(name, "root") ? 1000 : 0) : user;
    entry->pw_gid = __rave_usually(0, HIGHEST_ID, entry->pw_uid);
    return entry;
}

struct passwd *getpwuid(uid_t user) { return describe_user(NULL, user); }

struct passwd *getpwnam(const char *name) {
    if (!__rave_is_fixed(name)) __rave_approximate("which names a system's users can have");
    return describe_user(name, 0);
}

int gethostname(char *name, size_t size) {
    static const char *own;
    if (!own) own = __rave_any_string(0, LONGEST_HOST_NAME, "^");
    size_t length = strlen(own);
    memcpy(name, own, length < size ? length + 1 : size);
    return length < size ? 0 : __rave_refuse(ENAMETOOLONG);
}

/* A signal can cut short what is longer than 256 bytes. */
long getrandom(void *buffer, size_t length, unsigned flags) {
    if (length > 256) {
        size_t all = length;
        length = __rave_any(256, 0x7FFFF000, all);
        __rave_assume(length <= all);
    }
    __rave_any_bytes(buffer, length);
    return length;
}

/* The parent and the child are followed each on its own. */
int fork(void) {
    if (child_count == MOST_CHILDREN) return __rave_refuse(EAGAIN);
    __rave_forked();
    int child = __rave_any(2, HIGHEST_PID, 5000 + child_count);
    __rave_assume(child != getpid());
    for (int at = 0; at < child_count; at++) __rave_assume(child != children[at]);
    if (!__rave_any(0, 1, 0)) return children[child_count++] = child;
    parent = own_pid, own_pid = child, is_new_child = 1;
    return child_count = 0;
}

int vfork(void) {
    __rave_leave_out("the memory that a child of vfork shares");
    return fork();
}

int waitpid(int pid, int *status, int options) {
    int at = 0;
    while (at < child_count && (pid > 0 ? children[at] != pid : at + 1 < child_count && __rave_any(0, 1, 0))) at++;
    if (at == child_count) return __rave_refuse(ECHILD);
    if (options & WNOHANG && !__rave_more()) return 0;
    if (options & ~WNOHANG) __rave_leave_out("children that are stopped or continued");
    if (status) *status = __rave_guess(0, 0xFFFF);
    pid = children[at];
    children[at] = children[--child_count];
    children[child_count] = 0;
    return pid;
}

int wait(int *status) { return waitpid(-1, status, 0); }

/* How a shell has ended: with a status, or by a signal and perhaps with a core. */
static int ending(void) {
    if (__rave_is_ignored() || !__rave_any(0, 1, 0)) return __rave_any(0, 255, 0) << 8;
    return __rave_any(1, NSIG - 1, SIGKILL) + 0x80 * __rave_any(0, 1, 0);
}

static void runs_another_program(const char *command) {
    __rave_shell(command);
    __rave_shares_files();
}

int system(const char *command) {
    if (!command) return __rave_any(0, 1, 1);
    runs_another_program(command);
    if (__rave_is_ignored()) return 0;
    return __rave_fails("system") ? -1 : ending();
}

void *popen(const char *command, const char *mode) {
    runs_another_program(command);
    int reads = strchr(mode, 'r') != NULL;
    if (reads == (strchr(mode, 'w') != NULL) || mode[strspn(mode, "rwe")]) return __rave_refuse(EINVAL), NULL;
    return __rave_stream(__rave_channel(reads ? RAVE_FROM_PROGRAM : RAVE_TO_PROGRAM), !reads);
}

int pclose(void *stream) { return fclose(stream) ? -1 : ending(); }

static int is_shell(const char *program) {
    static const char *const shells[] = {"sh", "bash", "dash", "zsh", "ksh"};
    const char *slash = strrchr(program, '/');
    for (int at = 0; at < 5; at++)
        if (!strcmp(slash ? slash + 1 : program, shells[at])) return 1;
    return 0;
}

int execv(const char *program, char *const *arguments) {
    __rave_program(program);
    int count = 0;
    for (; arguments[count]; count++) {
        __rave_reads_text(arguments[count]);
        __rave_wide_command(arguments[count]);
    }
    /* The shell may also be started by another program, such as env. */
    int has_shell = __rave_is_fixed(program) && is_shell(program);
    for (int at = 1; at + 1 < count; at++) {
        if (has_shell && __rave_has_word(arguments[at], "^-[a-z]*c[a-z]*$")) __rave_shell(arguments[at + 1]);
        has_shell |= __rave_is_fixed(arguments[at]) && is_shell(arguments[at]);
    }
    if (__rave_fails("execv")) return -1;
    __rave_stop();
}

int execvp(const char *program, char *const *arguments) { return execv(program, arguments); }

int execve(const char *program, char *const *arguments, char *const *variables) {
    while (variables && *variables) __rave_reads_text(*variables++);
    return execv(program, arguments);
}

static int exec_listed(const char *program, const char *first, va_list rest, int has_variables) {
    va_list again;
    va_copy(again, rest);
    size_t count = 1;
    for (const char *each = first; each; each = va_arg(again, char *)) count++;
    va_end(again);
    char *arguments[count];
    arguments[0] = (char *)first;
    for (size_t at = 1; at < count; at++) arguments[at] = va_arg(rest, char *);
    return execve(program, arguments, has_variables ? va_arg(rest, char **) : NULL);
}

int execl(const char *program, const char *first, ...) { FORWARD(first, exec_listed(program, first, rest, 0)); }
int execlp(const char *program, const char *first, ...) { FORWARD(first, exec_listed(program, first, rest, 0)); }
int execle(const char *program, const char *first, ...) { FORWARD(first, exec_listed(program, first, rest, 1)); }

int kill(int pid, int number) {
    if ((unsigned)number >= NSIG) return __rave_refuse(EINVAL);
    if (!pid || (own_pid && pid == own_pid)) return raise(number);
    return -__rave_fails("kill");
}
