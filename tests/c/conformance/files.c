/* Descriptors, paths and folders */
#include "probe.h"
#include <dirent.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <termios.h>

#define OPENED(name, flags)                \
    int name = open(SUBJECT, flags, 0600); \
    NEED(name >= 0)
#define PIPE(ends) \
    int ends[2];   \
    NEED(pipe(ends) == 0)

PROBE(open_flags, "file") {
    int flags = EACH(int, O_RDONLY, O_WRONLY, O_RDWR | O_CREAT, O_WRONLY | O_CREAT | O_EXCL, O_DIRECTORY);
    WORKS(open(SUBJECT, flags, 0600) >= 0);
}
PROBE(open, "open") { WORKS(open(SUBJECT, O_RDONLY) >= 0); }
PROBE(open_number, "stdin=closed stdout=closed") { SEE(open(SUBJECT, O_RDONLY)); }
PROBE(open_long_name, "") {
    char name[300] = "";
    memset(name, 'a', 299);
    WORKS(open(name, O_RDONLY) >= 0);
}
PROBE(creat, "file creat") { WORKS(creat(SUBJECT, 0600) >= 0); }
PROBE(close, "close") {
    OPENED(in, O_RDONLY);
    CALL(close(in));
}
PROBE(close_stdin, "stdin") { CALL(close(0)); }
PROBE(read, "file read read@2") {
    char bytes[32];
    OPENED(in, O_RDONLY);
    CALL(read(in, bytes, 4));
    CALL(read(in, bytes, 32));
    CALL(read(in, bytes, 1));
}
PROBE(read_stdin, "stdin read read=EAGAIN") {
    char bytes[32];
    CALL(read(0, bytes, 32));
    CALL(read(0, bytes, 32));
}
PROBE(read_nothing, "stdin") {
    char byte;
    CALL(read(0, &byte, 0));
}
PROBE(read_of_output, "") {
    char byte;
    OPENED(out, O_WRONLY);
    CALL(read(out, &byte, 1));
}
PROBE(write, "file=fifo write write=EFBIG") {
    OPENED(out, O_WRONLY);
    CALL(write(out, "text", 4));
}
PROBE(write_stdout, "stdout write write=EAGAIN write=EPIPE") { CALL(write(1, "text", 4)); }
PROBE(write_to_input, "") {
    OPENED(in, O_RDONLY);
    CALL(write(in, "text", 4));
}
PROBE(pread_fails, "pread") {
    char bytes[8];
    OPENED(in, O_RDONLY);
    CALL(pread(in, bytes, 8, 0));
}
PROBE(pread, "file") {
    char bytes[8];
    OPENED(in, O_RDONLY);
    CALL(pread(in, bytes, 8, EACH(long, 0, 15, 99, -1)));
}
PROBE(pwrite, "file=fifo pwrite") {
    OPENED(out, O_WRONLY);
    CALL(pwrite(out, "text", 4, 2));
    CALL(lseek(out, 0, SEEK_CUR));
}
PROBE(lseek, "file") {
    OPENED(in, O_RDONLY);
    CALL(lseek(in, EACH(long, 0, 5, 99, -1), SEEK_SET));
}
PROBE(lseek_to_end, "file") {
    OPENED(in, O_RDONLY);
    NEED(lseek(in, 0, SEEK_END) <= LARGEST_FILE);
    CALL(lseek(in, 0, SEEK_END));
}
PROBE(lseek_streams, "stdin stdout") { CALL(lseek(EACH(int, 0, 1), 2, SEEK_CUR)); }
PROBE(dup, "stdin=closed dup") { WORKS(dup(0) >= 0); }
PROBE(dup_shares_position, "") {
    OPENED(in, O_RDONLY);
    int copy = dup(in);
    NEED(copy >= 0);
    SEE(lseek(in, 3, SEEK_SET));
    SEE(lseek(copy, 0, SEEK_CUR));
}
PROBE(dup2, "stdin=closed dup2") { CALL(dup2(0, EACH(int, 0, 9, -1, INT_MAX))); }
PROBE(dup2_redirects, "file") {
    OPENED(in, O_RDONLY);
    NEED(dup2(in, 0) == 0);
    CALL(getchar());
    FLAGS(stdin);
}
PROBE(fcntl, "stdin") { CALL(fcntl(0, EACH(int, F_GETFL, F_GETFD))); }
PROBE(fcntl_duplicate, "stdin=closed") { CALL(fcntl(0, F_DUPFD, 20)); }
PROBE(fsync, "file=fifo fsync") {
    OPENED(out, O_WRONLY);
    CALL(fsync(out));
}
PROBE(fsync_stdout, "stdout") { CALL(fsync(1)); }
PROBE(fchmod, "fchmod") {
    OPENED(out, O_WRONLY);
    CALL(fchmod(out, 0600));
}
PROBE(flock, "flock") {
    OPENED(one, O_RDONLY);
    OPENED(two, O_RDONLY);
    CALL(flock(one, LOCK_EX));
    CALL(flock(two, LOCK_EX | LOCK_NB));
}
PROBE(isatty, "stdin") { WORKS(isatty(0)); }
PROBE(tcgetattr, "stdin") {
    struct termios modes = {0};
    CALL(tcgetattr(0, &modes));
    CALL(tcsetattr(0, TCSANOW, &modes));
}

PROBE(pipe, "pipe") {
    int ends[2];
    CALL(pipe(ends));
}
PROBE(pipe_ends, "") {
    char bytes[8];
    PIPE(ends);
    CALL(write(ends[1], "abc", 3));
    CALL(lseek(ends[0], 0, SEEK_SET));
    CALL(read(ends[0], bytes, 8));
    close(ends[1]);
    CALL(read(ends[0], bytes, 8));
}
PROBE(pipe2, "pipe") {
    char byte;
    int ends[2];
    if (!CALL(pipe2(ends, O_NONBLOCK))) CALL(read(ends[0], &byte, 1));
}
PROBE(poll_stdin, "stdin=folder stdin=closed poll") {
    struct pollfd in = {0, POLLIN};
    if (CALL(poll(&in, 1, 0)) >= 0) SEE(in.revents);
}
PROBE(poll_pipe, "") {
    PIPE(ends);
    struct pollfd in = {ends[0], POLLIN}, out = {ends[1], POLLOUT};
    SEE(poll(&in, 1, 0));
    SEE(in.revents);
    if (EACH(int, 0, 1)) close(ends[0]), SEE(poll(&out, 1, 0)), SEE(out.revents);
    else close(ends[1]), SEE(poll(&in, 1, 0)), SEE(in.revents);
}
PROBE(select, "stdin select") {
    fd_set in;
    FD_ZERO(&in);
    FD_SET(0, &in);
    struct timeval limit = {EACH(int, 1, -1), 0};
    if (CALL(select(1, &in, NULL, NULL, &limit)) >= 0) SEE(FD_ISSET(0, &in)), SEE(limit.tv_sec);
}

static void describe(const struct stat *status) {
    SEE(status->st_mode);
    SEE(status->st_size);
    SEE(status->st_nlink);
    SEE(status->st_blksize);
    SEE(status->st_uid);
    SEE(status->st_mtime);
}
PROBE(stat, "file stat stat=EACCES stat=ELOOP") {
    struct stat status;
    if (!CALL(stat(SUBJECT, &status))) describe(&status);
}
PROBE(lstat, "file stat=EACCES") {
    struct stat status;
    if (!CALL(lstat(EACH(char *, SUBJECT, SUBJECT "/below", ""), &status))) describe(&status);
}
PROBE(fstat, "file stat") {
    struct stat status;
    OPENED(in, O_RDONLY);
    if (!CALL(fstat(in, &status))) describe(&status);
}
PROBE(fstat_streams, "stdin stdout") {
    struct stat status;
    if (!CALL(fstat(EACH(int, 0, 1), &status))) describe(&status);
}
PROBE(stat_then_read, "file read") {
    char bytes[32];
    struct stat status;
    NEED(stat(SUBJECT, &status) == 0);
    SEE(status.st_mode & S_IFMT);
    SEE(status.st_size);
    OPENED(in, O_RDONLY);
    CALL(read(in, bytes, 32));
}
PROBE(access, "file access") { CALL(access(SUBJECT, EACH(int, F_OK, R_OK, X_OK))); }
PROBE(umask, "") {
    SEE(umask(027));
    SEE(umask(0));
}
PROBE(mkdir, "file mkdir") { CALL(mkdir(SUBJECT, 0700)); }
PROBE(mkdir_twice, "file=missing") {
    SEE(mkdir(SUBJECT, 0700));
    CALL(mkdir(SUBJECT, 0700));
    WORKS(fopen(SUBJECT, "w"));
    CALL(rmdir(SUBJECT));
}
PROBE(mkfifo, "file mkfifo") { CALL(mkfifo(SUBJECT, 0600)); }
PROBE(rmdir, "file rmdir") { CALL(rmdir(SUBJECT)); }
PROBE(chdir, "file chdir") { CALL(chdir(SUBJECT)); }
PROBE(chdir_changes_names, "file=folder") {
    NEED(creat("made", 0600) >= 0 && chdir(SUBJECT) == 0);
    CALL(access("made", F_OK));
}
PROBE(chmod, "file chmod") { CALL(chmod(SUBJECT, 0600)); }
PROBE(chown, "file chown") { CALL(chown(SUBJECT, -1, -1)); }
PROBE(unlink, "file unlink") { CALL(unlink(SUBJECT)); }
PROBE(unlink_then_open, "file unlink=EACCES") {
    SEE(unlink(SUBJECT));
    WORKS(open(SUBJECT, O_RDONLY) >= 0);
}
PROBE(remove, "file unlink") { CALL(remove(SUBJECT)); }
PROBE(rename_from, "file rename") { CALL(rename(SUBJECT, "other")); }
PROBE(rename_onto, "file") {
    NEED(creat("made", 0600) >= 0);
    CALL(rename("made", SUBJECT));
}
PROBE(two_names_of_a_file, "") {
    char byte;
    OPENED(out, O_WRONLY | O_TRUNC);
    int in = open("./" SUBJECT, O_RDONLY);
    NEED(in >= 0);
    SEE(read(in, &byte, 1));
    SEE(write(out, "x", 1));
    SEE(read(in, &byte, 1));
}
PROBE(mkstemp, "open=EACCES open=EMFILE open=ENOSPC open=EROFS") {
    char name[16];
    strcpy(name, EACH(char *, "aXXXXXX", "aXXX"));
    WORKS(mkstemp(name) >= 0);
}
PROBE(mkstemp_name, "") {
    char name[] = "XXXXXX";
    NEED(mkstemp(name) >= 0);
    SEE(name[0]);
    SEE(name[5]);
}
PROBE(readlink, "file readlink") {
    char target[8];
    CALL(readlink(SUBJECT, target, 8));
}
PROBE(readlink_of_a_link, "") {
    char target[8];
    if (CALL(readlink("/proc/self/cwd", target, 8)) > 0) SEE(target[0]);
}
PROBE(realpath, "file readlink") {
    char *path;
    if (WORKS(path = realpath(SUBJECT, NULL))) SEE(strlen(path));
}
PROBE(getcwd, "getcwd") {
    char path[256];
    if (WORKS(getcwd(path, EACH(int, 256, 2, 0)))) SEE(strlen(path)), SEE(path[1]);
}
PROBE(getcwd_has_slashes, "") {
    char path[256];
    NEED(chdir("/usr/lib") == 0 && getcwd(path, 256));
    SEE(path[4]);
}
PROBE(opendir, "file open") { WORKS(opendir(SUBJECT)); }
PROBE(readdir, "file=folder file=fifo readdir") {
    DIR *folder = opendir(".");
    NEED(folder);
    struct dirent *entry;
    for (int i = 0; i < 4 && WORKS(entry = readdir(folder)); i++)
        SEE(entry->d_type), SEE(strlen(entry->d_name));
    rewinddir(folder);
    CALL(closedir(folder));
}
PROBE(readdir_fields, "") {
    DIR *folder = opendir(".");
    struct dirent *entry = folder ? readdir(folder) : NULL;
    NEED(entry);
    SEE(entry->d_ino);
    SEE(entry->d_reclen);
    SEE(entry->d_off);
}
PROBE(mmap, "file mmap") {
    OPENED(in, O_RDONLY);
    void *block = mmap(NULL, EACH(int, 8, 0), PROT_READ | PROT_WRITE, MAP_PRIVATE, in, 0);
    if (!SEE(block != MAP_FAILED)) SEE(errno);
    else CALL(munmap(block, 8));
}
PROBE(mktemp, "stat=EACCES") {
    char name[16];
    strcpy(name, EACH(char *, "aXXXXXX", "aXXX"));
    if (WORKS(*mktemp(name))) SEE(name[6]);
}
