/* POSIX files, folders and terminals, over the names and descriptors of ../stdio/ */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "rave.h"

long read(int, void *, size_t), write(int, const void *, size_t), lseek(int, long, int);
int close(int), dup(int), dup2(int, int), isatty(int);

enum { LONGEST_PATH = 4095, PAGE = 4096, TERMIOS_BYTES = 60 };

static int on_descriptor(int descriptor) { return __rave_is_open(descriptor) - 1; }

static int permit(int result, mode_t mode) {
    if (!result) __rave_set_fact(RAVE_MODE, mode & 07777);
    return result;
}

int open(const char *path, int flags, ...) { return __rave_open(path, flags); }
int creat(const char *path, mode_t mode) { return open(path, O_WRONLY | O_CREAT | O_TRUNC); }
int fsync(int descriptor) { return on_descriptor(descriptor); }
int mkdir(const char *path, mode_t mode) { return __rave_make(path, 1); }
int mkfifo(const char *path, mode_t mode) { return __rave_make(path, 0); }
int fchmod(int descriptor, mode_t mode) { return permit(on_descriptor(descriptor), mode); }
int chmod(const char *path, mode_t mode) { return permit(__rave_reach("chmod", path, 0), mode); }
void sync(void) {}

int flock(int descriptor, int operation) {
    if (on_descriptor(descriptor)) return -1;
    if (__rave_fact(RAVE_IS_LOCKED, 0, 0, 0) && !(operation & LOCK_UN)) __rave_approximate("two locks on one file");
    return __rave_set_fact(RAVE_IS_LOCKED, !(operation & LOCK_UN)), 0;
}

int chown(const char *path, uid_t user, gid_t group) {
    if (__rave_reach("chown", path, 0)) return -1;
    __rave_set_fact(RAVE_MODE, __rave_fact(RAVE_MODE, 0, 07777, 0644) & ~(__rave_guess(0, 3) * S_ISGID));
    if (user != (uid_t)-1) __rave_set_fact(RAVE_USER, user);
    if (group != (gid_t)-1) __rave_set_fact(RAVE_GROUP, group);
    return 0;
}

mode_t umask(mode_t mask) {
    static long now = -1;
    mode_t before = now < 0 ? __rave_any(0, 0777, 022) : now;
    now = mask & 0777;
    return before;
}

int access(const char *path, int mode) {
    if (mode & ~7) return __rave_refuse(EINVAL);
    if (__rave_reach("access", path, 0)) return -1;
    if (mode && __rave_is_new()) __rave_doubt(); /* how it was made decides */
    if (mode) __rave_vouch(path, 1);
    return 0;
}

long pread(int descriptor, void *buffer, size_t count, long offset) {
    if (offset < 0) return __rave_fails("pread") ? -1 : __rave_refuse(EINVAL);
    long before = lseek(descriptor, 0, SEEK_CUR);
    if (before < 0 || lseek(descriptor, offset, SEEK_SET) < 0) return -1;
    long result = read(descriptor, buffer, count);
    lseek(descriptor, before, SEEK_SET);
    return result;
}

long pwrite(int descriptor, const void *buffer, size_t count, long offset) {
    long before = lseek(descriptor, 0, SEEK_CUR);
    if (before < 0 || lseek(descriptor, offset, SEEK_SET) < 0) return -1;
    long result = write(descriptor, buffer, count);
    lseek(descriptor, before, SEEK_SET);
    return result;
}

static int fill_in(char *pattern) {
    size_t length = strlen(pattern);
    if (length < 6 || strcmp(pattern + length - 6, "XXXXXX")) return __rave_refuse(EINVAL);
    __rave_any_text(pattern + length - 6, 6, 6, RAVE_LETTERS_AND_DIGITS);
    return 0;
}

int mkstemp(char *pattern) {
    static char last; /* of the name that was made before */
    if (fill_in(pattern)) return -1;
    __rave_real_if(pattern[strlen(pattern) - 1] != last);
    last = pattern[strlen(pattern) - 1];
    return __rave_make_unique(pattern);
}

char *mktemp(char *pattern) {
    if (fill_in(pattern) || __rave_fails("mktemp")) *pattern = 0;
    return pattern;
}

/* The kernel adds a flag for large files, and what a process inherits can have any. */
static int inherited_flags(void) {
    if (__rave_is_new() && __rave_fact(RAVE_TYPE, 0, 0, 0)) return 0; /* a socket gets neither */
    if (__rave_is_new()) return 0x8000 * __rave_guess(0, 1);
    return 0x8000 * __rave_guess(0, 63) | O_NONBLOCK * __rave_guess(0, 1) | O_APPEND * __rave_guess(0, 1);
}

int fcntl(int descriptor, int command, ...) {
    if (on_descriptor(descriptor)) return -1;
    va_list rest;
    va_start(rest, command);
    int takes_number = command == F_SETFL || command == F_DUPFD || command == F_DUPFD_CLOEXEC;
    int number = takes_number ? va_arg(rest, int) : 0;
    va_end(rest);
    if (command == F_GETFL) return __rave_access(descriptor) | inherited_flags();
    if (command == F_GETFD) return __rave_guess(0, 1);
    if (command == F_SETFD) return 0;
    if (command == F_SETFL && !(number & O_DIRECT)) return __rave_set_flags(descriptor, number), 0;
    if (__rave_fails("fcntl")) return -1;
    if (takes_number && command != F_SETFL) {
        if (number < 0) return __rave_refuse(EINVAL);
        if (number <= 3) return dup(descriptor);
        long copy = __rave_guess(0, 1023);
        __rave_assume(copy >= number);
        return dup2(descriptor, copy);
    }
    __rave_approximate("a rare command of fcntl");
    return __rave_guess(0, 0x7FFFFFFF);
}

static int describe(long type, struct stat *status) {
    if (type < 0) return -1;
    __rave_guess_bytes(status, sizeof *status); /* its times, its numbers and its count of links */
    status->st_mode = type + __rave_fact(RAVE_MODE, 0, 07777, 0644);
    if (type == S_IFREG) status->st_size = __rave_size();
    else if (type == S_IFLNK) status->st_size = __rave_fact(RAVE_SIZE, 0, LONGEST_PATH, 3);
    else status->st_size = type == S_IFDIR ? __rave_fact(RAVE_SIZE, 0, 1 << 24, PAGE) : 0;
    status->st_uid = __rave_fact(RAVE_USER, 0, 0xFFFFFFFE, 1000);
    status->st_gid = __rave_fact(RAVE_GROUP, 0, 0xFFFFFFFE, 1000);
    status->st_blksize = __rave_fact(RAVE_BLOCK_SIZE, 512, 1 << 24, PAGE);
    return 0;
}

static int examine(const char *path, struct stat *status, int follows) {
    if (describe(__rave_examine(path, follows), status)) return -1;
    __rave_vouch(path, !follows);
    return 0;
}

int stat(const char *path, struct stat *status) { return examine(path, status, 1); }
int lstat(const char *path, struct stat *status) { return examine(path, status, 0); }
int fstat(int descriptor, struct stat *status) { return describe(__rave_examine_open(descriptor), status); }

char *getcwd(char *buffer, size_t size) {
    if (buffer && !size) return __rave_refuse(EINVAL), NULL;
    const char *rest = __rave_current_folder();
    size_t length = 1 + strlen(rest);
    if (size && length >= size) return __rave_refuse(ERANGE), NULL;
    if (!buffer) buffer = __rave_reserve(size ? size : length + 1);
    if (size) __rave_check_size(buffer, size);
    buffer[0] = '/';
    strcpy(buffer + 1, rest);
    return buffer;
}

char *realpath(const char *path, char *resolved) {
    if (!path) return __rave_refuse(EINVAL), NULL;
    if (resolved) __rave_check_size(resolved, LONGEST_PATH + 1);
    if (__rave_resolve(path)) return NULL;
    __rave_approximate("how the result of realpath follows from its argument");
    if (!resolved) resolved = __rave_reserve(LONGEST_PATH + 1);
    return strcpy(resolved, "/resolved");
}

long readlink(const char *path, char *buffer, size_t size) {
    if ((int)size <= 0) return __rave_refuse(EINVAL);
    if (__rave_link(path)) return -1;
    const char *target = __rave_any_string(1, LONGEST_PATH, "^");
    size_t length = strnlen(target, size);
    memcpy(buffer, target, length);
    __rave_release(target);
    return length;
}

typedef struct { struct dirent entry; int listed, has_ended, descriptor; } Folder;

DIR *opendir(const char *path) {
    if (__rave_reach("opendir", path, 1)) return NULL;
    if (__rave_is_new()) __rave_approximate("the entries of a folder that the program has made");
    Folder *folder = memset(__rave_handle(sizeof(Folder)), 0, sizeof(Folder));
    folder->descriptor = __rave_channel(RAVE_NEW_FILE);
    return (DIR *)folder;
}

int closedir(DIR *folder) {
    if (!folder) return __rave_refuse(EINVAL);
    __rave_is_held(folder);
    close(((Folder *)folder)->descriptor);
    return __rave_release(folder), 0;
}

void rewinddir(DIR *handle) {
    ((Folder *)handle)->has_ended = 0;
    __rave_approximate("that a folder has the same entries when it is listed again");
}

struct dirent *readdir(DIR *handle) {
    Folder *folder = (Folder *)handle;
    struct dirent *entry = &folder->entry;
    if (folder->has_ended) return NULL;
    memset(entry, 0, sizeof *entry);
    if (!__rave_more()) {
        /* Unless that is an error, "." and ".." have been listed. */
        int can_tell = __rave_reads_errno();
        if (can_tell ? __rave_fails("readdir") : folder->listed < 2 && __rave_fail("readdir")) return NULL;
        if (folder->listed < 2) __rave_doubt();
        folder->has_ended = 1;
        return NULL;
    }
    int is_first = !folder->listed;
    folder->listed += folder->listed < 2;
    entry->d_ino = __rave_any(1, -1ul >> 1, 12);
    entry->d_off = __rave_guess(0, -1ul >> 1);
    entry->d_reclen = __rave_guess(24, sizeof *entry);
    /* One more than DT_REG, DT_DIR and the other types, as a text cannot hold DT_UNKNOWN. */
    entry->d_type = __rave_one_of("\11\5\13\1\2\3\7\15") - 1;
    __rave_any_text(entry->d_name, 1, sizeof entry->d_name - 1, "^/");
    __rave_real_if((entry->d_name[0] != '.') | ((entry->d_type == DT_DIR) & is_first));
    return entry;
}

void *mmap(void *hint, size_t length, int protection, int flags, int descriptor, long offset) {
    if (!length || offset & (PAGE - 1) || !(flags & (MAP_SHARED | MAP_PRIVATE)))
        return __rave_refuse(EINVAL), MAP_FAILED;
    if (length > 1ul << 36) return __rave_refuse(ENOMEM), MAP_FAILED;
    if (flags & ~(MAP_PRIVATE | MAP_ANONYMOUS) || (!(flags & MAP_ANONYMOUS) && (__rave_access(descriptor) & O_ACCMODE)))
        __rave_approximate("the sharing and the placing of mapped memory");
    if (!(flags & MAP_ANONYMOUS)) {
        long type = __rave_examine_open(descriptor);
        if (type != S_IFREG) return type < 0 ? 0 : __rave_refuse(ENODEV), MAP_FAILED;
        if ((__rave_access(descriptor) & O_ACCMODE) == O_WRONLY) return __rave_refuse(EACCES), MAP_FAILED;
        /* A page that lies wholly beyond the end of the file cannot be touched. */
        long left = __rave_size() - offset;
        if (left < (long)length) length = left < 0 ? 0 : left;
    }
    size_t pages = (length + PAGE - 1) & -(size_t)PAGE;
    void *block = memset(__rave_lasting(pages), 0, pages);
    if (!(flags & MAP_ANONYMOUS)) __rave_map(block, offset, pages);
    return block;
}

int munmap(void *block, size_t length) {
    if (!length || (size_t)block & (PAGE - 1)) return __rave_refuse(EINVAL);
    __rave_unmap(block, length);
    return 0;
}

static int on_terminal(int descriptor) {
    if (!isatty(descriptor)) return __rave_refuse(__rave_is_open(descriptor) ? ENOTTY : EBADF);
    return -__rave_fails("tcgetattr");
}

int tcgetattr(int descriptor, void *settings) {
    if (on_terminal(descriptor)) return -1;
    return __rave_guess_bytes(settings, TERMIOS_BYTES), 0;
}

int tcsetattr(int descriptor, int when, const void *settings) {
    __rave_reads(settings, TERMIOS_BYTES);
    return on_terminal(descriptor);
}

char *getpass(const char *prompt) {
    static char *typed;
    __rave_reads_text(prompt);
    __rave_overwrite(typed);
    typed = __rave_any_string(0, -1, "^\n");
    __rave_secret(typed);
    return typed;
}
