/* pthread.h, semaphore.h and threads.h, over the threads and mutexes of ../concurrency.py */
#include "rave.h"

void *memset(void *, int, size_t);
int pthread_join(unsigned long, void **), sched_yield(void);
unsigned long pthread_self(void);

enum { AGAIN = 11, BUSY = 16, INVALID = 22, DEADLOCK = 35, TOO_LARGE = 75, TIMED_OUT = 110 };
enum { RECURSIVE = 1, MOST_KEYS = 1024, C11_ERROR = 2 };

/* Each has the size of glibc's type, and a mutex has its kind where glibc's initialisers put it. */
typedef struct { int unused[4], kind, rest[5]; } Mutex;
typedef struct { _Atomic int signals; int rest[11]; } Condition;
typedef struct { _Atomic int count; int rest[7]; } Semaphore;
typedef struct { _Atomic int round, waiting; int count, rest[5]; } Barrier;
typedef struct { _Atomic int readers; _Atomic long writer; int rest[10]; } ReadWriteLock; /* -1 readers for a writer */

int pthread_create(unsigned long *thread, const void *attributes, void *function, void *argument) {
    *thread = __rave_start(function, argument);
    __rave_offer_turn();
    return 0;
}

int pthread_detach(unsigned long thread) { return 0; }
int pthread_equal(unsigned long a, unsigned long b) { return a == b; }
int pthread_attr_init(void *attributes) { return memset(attributes, 0, 56), 0; }
int pthread_attr_destroy(void *attributes) { return __rave_writes(attributes, 56), 0; }
int pthread_attr_setdetachstate(void *attributes, int state) { return __rave_writes(attributes, 56), INVALID * (state > 1u); }
int pthread_mutexattr_init(int *attributes) { return *attributes = 0; }
int pthread_mutexattr_destroy(int *attributes) { return *attributes = 0; }
int pthread_mutexattr_settype(int *attributes, int kind) { return kind > 3u ? INVALID : (*attributes = kind % 3, 0); }

int pthread_mutex_init(Mutex *mutex, const int *attributes) {
    *mutex = (Mutex){.kind = attributes ? *attributes : 0};
    return 0;
}

int pthread_mutex_destroy(Mutex *mutex) { return __rave_reads(mutex, sizeof *mutex), BUSY * __rave_is_locked(mutex); }
int pthread_mutex_lock(Mutex *mutex) { return __rave_lock(mutex, mutex->kind, 1); }
int pthread_mutex_trylock(Mutex *mutex) { return __rave_lock(mutex, mutex->kind, 0); }
int pthread_mutex_unlock(Mutex *mutex) { return __rave_unlock(mutex, mutex->kind); }
int pthread_spin_init(int *lock, int shared) { return *lock = 0; }
int pthread_spin_destroy(int *lock) { return *lock; }
int pthread_spin_lock(int *lock) { return __rave_lock(lock, *lock, 1); }
int pthread_spin_unlock(int *lock) { return __rave_unlock(lock, *lock); }

int pthread_cond_init(Condition *condition, const void *attributes) {
    return memset(condition, 0, sizeof *condition), 0;
}

int pthread_cond_destroy(Condition *condition) { return __rave_reads(condition, sizeof *condition), 0; }
int pthread_cond_broadcast(Condition *condition) { return condition->signals++, 0; }

/* It may wake more than one thread, which the standard allows. */
int pthread_cond_signal(Condition *condition) { return pthread_cond_broadcast(condition); }

int pthread_cond_wait(Condition *condition, Mutex *mutex) {
    int seen = condition->signals;
    pthread_mutex_unlock(mutex);
    __rave_wait_while((int *)&condition->signals, seen);
    return pthread_mutex_lock(mutex);
}

int pthread_cond_timedwait(Condition *condition, Mutex *mutex, const long *limit) {
    if (limit[1] >= 1000000000ul) return INVALID;
    int seen = condition->signals;
    pthread_mutex_unlock(mutex);
    sched_yield();
    pthread_mutex_lock(mutex);
    /* It may also wake for no reason, or time out just as it is signalled. */
    int usual = condition->signals == seen, times_out = __rave_any(0, 1, usual);
    __rave_real_if(times_out >= usual);
    return times_out * TIMED_OUT;
}

static int replace(_Atomic int *place, int expected, int value) {
    return __c11_atomic_compare_exchange_strong(place, &expected, value, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

int sem_init(Semaphore *semaphore, int shared, unsigned count) {
    if (count > 0x7FFFFFFF) return __rave_refuse(INVALID);
    memset(semaphore, 0, sizeof *semaphore);
    return semaphore->count = count, 0;
}

int sem_destroy(Semaphore *semaphore) { return __rave_reads(semaphore, sizeof *semaphore), 0; }
int sem_post(Semaphore *semaphore) { return semaphore->count == 0x7FFFFFFF ? __rave_refuse(TOO_LARGE) : (semaphore->count++, 0); }
int sem_getvalue(Semaphore *semaphore, int *count) { return *count = semaphore->count, 0; }

static int take(Semaphore *semaphore) {
    for (int count; (count = semaphore->count) > 0;)
        if (replace(&semaphore->count, count, count - 1)) return 1;
    return 0;
}

int sem_trywait(Semaphore *semaphore) { return take(semaphore) ? 0 : __rave_refuse(AGAIN); }

int sem_wait(Semaphore *semaphore) {
    while (!take(semaphore)) __rave_wait_while((int *)&semaphore->count, 0);
    return 0;
}

int pthread_rwlock_init(ReadWriteLock *lock, const void *attributes) { return memset(lock, 0, sizeof *lock), 0; }
int pthread_rwlock_destroy(ReadWriteLock *lock) { return __rave_reads(lock, sizeof *lock), 0; }

int pthread_rwlock_rdlock(ReadWriteLock *lock) {
    if (lock->writer == pthread_self()) return DEADLOCK;
    for (int seen; (seen = lock->readers) < 0 || !replace(&lock->readers, seen, seen + 1);)
        __rave_wait_while((int *)&lock->readers, -1);
    return 0;
}

int pthread_rwlock_wrlock(ReadWriteLock *lock) {
    if (lock->writer == pthread_self()) return DEADLOCK;
    for (int seen; (seen = lock->readers) || !replace(&lock->readers, 0, -1);)
        if (seen) __rave_wait_while((int *)&lock->readers, seen);
    return lock->writer = pthread_self(), 0;
}

int pthread_rwlock_unlock(ReadWriteLock *lock) {
    lock->writer = 0;
    if (!replace(&lock->readers, -1, 0)) lock->readers--;
    return 0;
}

int pthread_barrier_init(Barrier *barrier, const void *attributes, unsigned count) {
    if (!count || count >= 0x7FFFFFFF) return INVALID;
    memset(barrier, 0, sizeof *barrier);
    return barrier->count = count, 0;
}

int pthread_barrier_destroy(Barrier *barrier) { return __rave_reads(barrier, sizeof *barrier), 0; }

int pthread_barrier_wait(Barrier *barrier) {
    int round = barrier->round;
    if (++barrier->waiting == barrier->count) return barrier->waiting = 0, barrier->round++, -1;
    while (barrier->round == round) __rave_wait_while((int *)&barrier->round, round);
    return 0;
}

int pthread_once(_Atomic int *once, void (*function)(void)) {
    if (replace(once, 0, 1)) function(), *once = 2;
    while (*once == 1) __rave_wait_while((int *)once, 1);
    return 0;
}

static _Thread_local void *specifics[MOST_KEYS];
static _Atomic unsigned key_count;

int pthread_key_create(unsigned *key, void *destructor) {
    if (destructor) __rave_approximate("the destructor of a thread's key");
    return (*key = key_count++) < MOST_KEYS ? 0 : AGAIN;
}

int pthread_key_delete(unsigned key) { return __rave_leave_out("the use of a key after it was deleted"), 0; }
int pthread_setspecific(unsigned key, void *value) { return key < key_count ? specifics[key] = value, 0 : INVALID; }
void *pthread_getspecific(unsigned key) { return key < key_count ? specifics[key] : NULL; }

int thrd_create(unsigned long *thread, void *function, void *argument) {
    return pthread_create(thread, NULL, function, argument);
}

int thrd_join(unsigned long thread, int *result) {
    void *own;
    pthread_join(thread, &own);
    if (result) *result = (long)own;
    return 0;
}

int mtx_init(Mutex *mutex, int type) { return pthread_mutex_init(mutex, &(int){type & RECURSIVE}); }
int mtx_lock(Mutex *mutex) { return pthread_mutex_lock(mutex); }
int mtx_unlock(Mutex *mutex) { return pthread_mutex_unlock(mutex) ? C11_ERROR : 0; }
void mtx_destroy(Mutex *mutex) { pthread_mutex_destroy(mutex); }
