/* Processes, signals, users, the environment and threads */
#include "probe.h"
#include <locale.h>
#include <pthread.h>
#include <pwd.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <threads.h>

PROBE(system, "") { SEE(system(EACH(char *, "exit 0", "exit 3", "exit 255", "kill -9 $$", NULL))); }
PROBE(system_cannot_start, "spawn") { SEE(system("exit 0")); }
PROBE(popen, "pipe spawn") { WORKS(popen("exit 0", EACH(char *, "r", "w", "x"))); }
PROBE(pclose, "wait") {
    FILE *output = popen(EACH(char *, "echo a", "exit 3", "kill -9 $$"), "r");
    NEED(output);
    SEE(fgetc(output));
    CALL(ftell(output));
    CALL(pclose(output));
}
PROBE(fork, "fork") {
    int child = fork();
    if (!child) _exit(0);
    if (SEE(child) < 0) SEE(errno);
}
PROBE(waitpid, "wait") {
    int how = EACH(int, 0, 200, -SIGKILL, -SIGTERM), status, child = fork();
    NEED(child >= 0);
    if (!child) _exit(how < 0 ? raise(-how) : how);
    if (WORKS(waitpid(child, &status, 0) == child)) SEE(status);
}
PROBE(waitpid_running_or_stopped, "") {
    int status, child = fork();
    NEED(child >= 0);
    if (!child) _exit(raise(SIGSTOP));
    SEE(waitpid(child, &status, WNOHANG));
    if (SEE(waitpid(child, &status, WUNTRACED) == child)) SEE(status);
    CALL(kill(child, SIGKILL));
}
PROBE(wait_without_child, "") {
    CALL(wait(NULL));
    CALL(waitpid(-1, NULL, WNOHANG));
}
PROBE(child_writes_to_pipe, "") {
    char bytes[8];
    int ends[2], child;
    NEED(pipe(ends) == 0 && (child = fork()) >= 0);
    if (!child) _exit(write(ends[1], "abc", 3) < 0);
    close(ends[1]);
    SEE(read(ends[0], bytes, 8));
    SEE(read(ends[0], bytes, 8));
}
PROBE(execv, "file execve") {
    char *words[] = {"x", NULL};
    CALL(execv("./" SUBJECT, words));
    CALL(execve("./" SUBJECT, words, words + 1));
}
PROBE(execl, "file") {
    CALL(execl("./" SUBJECT, "x", NULL));
    CALL(execlp("./" SUBJECT, "x", NULL));
}
PROBE(execvp, "file") {
    char *words[] = {"x", NULL};
    CALL(execvp("./" SUBJECT, words));
}
PROBE(process_numbers, "") {
    SEE(getpid());
    SEE(getppid());
    SEE(getpid());
}
PROBE(setsid, "") { CALL(setsid()); }
PROBE(user_numbers, "") {
    SEE(getuid());
    SEE(geteuid());
    SEE(getgid());
    SEE(getegid());
}
PROBE(setuid, "setuid") {
    CALL(setuid(EACH(int, getuid(), 54321, -1)));
    SEE(getuid());
}
PROBE(setgid, "setgid") {
    CALL(setgid(EACH(int, getgid(), 54321, -1)));
    SEE(getgid());
}

static void describe(const struct passwd *user) {
    SEE(user->pw_uid);
    SEE(user->pw_gid);
    SEE(strlen(user->pw_name));
    SEE(strlen(user->pw_passwd));
    SEE(strlen(user->pw_gecos));
    SEE(strlen(user->pw_dir));
    SEE(user->pw_dir[0]);
    SEE(strlen(user->pw_shell));
    SEE(user->pw_shell[0]);
    SEE(user->pw_shell[4]);
}
PROBE(getpwuid, "open=EMFILE read=EIO") {
    struct passwd *user;
    if (WORKS(user = getpwuid(EACH(int, 0, 65534, 54321)))) describe(user);
}
PROBE(getpwnam, "open=EMFILE") {
    struct passwd *user;
    if (WORKS(user = getpwnam(EACH(char *, "root", "nobody", "")))) describe(user);
}
PROBE(gethostname, "") {
    char name[65];
    if (!CALL(gethostname(name, EACH(int, 65, 1)))) SEE(strlen(name));
}
PROBE(sysconf, "") {
    CALL(sysconf(EACH(int, _SC_PAGESIZE, _SC_NPROCESSORS_ONLN, _SC_OPEN_MAX, _SC_CLK_TCK, _SC_PHYS_PAGES,
                      _SC_TZNAME_MAX, -1)));
    SEE(getpagesize());
}
PROBE(getrandom, "getrandom") {
    char bytes[8];
    CALL(getrandom(bytes, 8, EACH(int, 0, 0x100)));
}
PROBE(setenv, "") {
    CALL(setenv(EACH(char *, "A", "", "A=B"), "one", 0));
    SEE(getenv("A") != NULL);
}
PROBE(unsetenv, "") {
    NEED(!putenv("A=one"));
    CALL(unsetenv(EACH(char *, "A", "", "A=B")));
    SEE(secure_getenv("A") != NULL);
}
PROBE(setlocale, "") {
    char *name = setlocale(LC_ALL, EACH(char *, NULL, "C", "POSIX", "", "no such"));
    if (SEE(name != NULL)) SEE(strlen(name));
}
PROBE(strerror, "") {
    SEE(strlen(strerror(EACH(int, 0, ENOENT, EISDIR, EILSEQ, EOVERFLOW, 41, 9999, INT_MIN))));
}

static volatile sig_atomic_t caught;
static void catch(int number) { caught++; }
PROBE(signal, "") { WORKS(signal(EACH(int, SIGINT, SIGKILL, 0, 32, 64, 65), SIG_IGN) != SIG_ERR); }
PROBE(sigaction, "") {
    struct sigaction action = {.sa_handler = catch, .sa_flags = EACH(int, 0, SA_RESETHAND)}, after;
    CALL(sigaction(SIGUSR1, &action, NULL));
    CALL(raise(SIGUSR1));
    SEE(caught);
    CALL(sigaction(SIGUSR1, NULL, &after));
    SEE(after.sa_handler == SIG_DFL);
}
PROBE(raise, "") { CALL(raise(EACH(int, 0, SIGCHLD, -1, 65))); }
PROBE(kill, "") { CALL(kill(getpid(), EACH(int, 0, SIGWINCH, 65))); }
PROBE(broken_pipe, "") {
    int ends[2];
    NEED(pipe(ends) == 0);
    signal(SIGPIPE, SIG_IGN);
    close(ends[0]);
    CALL(write(ends[1], "x", 1));
}
PROBE(alarm, "") {
    SEE(alarm(100));
    SEE(alarm(0));
}
PROBE(signal_sets, "") {
    sigset_t set;
    int number = EACH(int, SIGINT, 0, 32, 64, 65);
    sigemptyset(&set);
    CALL(sigaddset(&set, number));
    CALL(sigismember(&set, number));
    sigfillset(&set);
    CALL(sigismember(&set, number));
    CALL(sigdelset(&set, number));
}

static void *idle(void *given) { return given; }
PROBE(pthread_create, "spawn mmap") {
    pthread_t thread;
    if (!SEE(pthread_create(&thread, NULL, idle, NULL))) SEE(pthread_join(thread, NULL));
}
PROBE(mutex, "") {
    pthread_mutex_t lock;
    pthread_mutexattr_t kind;
    pthread_mutexattr_init(&kind);
    SEE(pthread_mutexattr_settype(
        &kind, EACH(int, PTHREAD_MUTEX_NORMAL, PTHREAD_MUTEX_RECURSIVE, PTHREAD_MUTEX_ERRORCHECK, 99)));
    SEE(pthread_mutex_init(&lock, &kind));
    SEE(pthread_mutex_lock(&lock));
    SEE(pthread_mutex_trylock(&lock));
}
PROBE(timed_wait, "") {
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    pthread_mutex_lock(&lock);
    SEE(pthread_cond_timedwait(&condition, &lock, &(struct timespec){0, EACH(long, 0, -1)}));
}
PROBE(barrier, "") {
    pthread_barrier_t barrier;
    if (!SEE(pthread_barrier_init(&barrier, NULL, EACH(int, 1, 0)))) SEE(pthread_barrier_wait(&barrier));
}
PROBE(semaphore, "") {
    sem_t count;
    int value;
    NEED(!CALL(sem_init(&count, 0, EACH(unsigned, 0, 1, INT_MAX, UINT_MAX))));
    CALL(sem_post(&count));
    CALL(sem_trywait(&count));
    CALL(sem_trywait(&count));
    sem_getvalue(&count, &value);
    SEE(value);
}
PROBE(rwlock, "") {
    pthread_rwlock_t lock;
    SEE(pthread_rwlock_init(&lock, NULL));
    SEE(pthread_rwlock_rdlock(&lock));
    SEE(pthread_rwlock_rdlock(&lock));
}
PROBE(unlock_of_free_mutex, "") {
    pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    SEE(pthread_mutex_unlock(&lock));
    SEE(pthread_mutex_lock(&lock));
    SEE(pthread_mutex_lock(&lock));
}
PROBE(keys, "") {
    pthread_key_t key;
    SEE(pthread_key_create(&key, NULL));
    SEE(pthread_getspecific(key) != NULL);
    SEE(pthread_setspecific(key, &key));
    SEE(pthread_key_delete(key));
}
PROBE(join_self, "") { SEE(pthread_join(pthread_self(), NULL)); }
static int done(void *given) { return 7; }
PROBE(thrd_create, "spawn mmap") {
    thrd_t thread;
    int result;
    if (!SEE(thrd_create(&thread, done, NULL))) SEE(thrd_join(thread, &result)), SEE(result);
}
