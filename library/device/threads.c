/* Not OpenMP, whose runtimes take the program's signals, hang in the child of a fork, and clash with one another. */
#include "threads.h"

#include "minmax.h"

#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

/* An idle worker ends, or it would keep a process alive whose own threads have all ended. */
enum { IDLE_SECONDS = 2 };

/* On the caller's stack. */
typedef struct job {
    const croc_loop *loop;
    fenv_t environment; /* the caller's, so that a result does not depend on the thread that computes it */
    _Atomic int64_t next_index;
    int64_t joined, running; /* threads so far, and workers that have yet to leave */
    struct job *next;
} job;

typedef struct {
    pthread_mutex_t lock; /* guards the pool, and each job's counts of threads */
    pthread_cond_t posted, left;
    job *jobs;
    int64_t workers;
} thread_pool;

#define EMPTY_POOL {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL, 0}
static thread_pool pool = EMPTY_POOL;

void croc_block_signals(sigset_t *previous) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        sigdelset(&blocked, faults[i]);
    }
    pthread_sigmask(SIG_BLOCK, &blocked, previous);
}

/* The thread inherits the mask, and passes it on to any that a runtime starts from it. */
bool croc_thread_start(void *(*run)(void *unused), size_t stack_bytes) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    if (stack_bytes) {
        pthread_attr_setstacksize(&attributes, stack_bytes);
    }
    sigset_t previous;
    pthread_t thread;
    croc_block_signals(&previous);
    bool has_started = pthread_create(&thread, &attributes, run, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return has_started;
}

/* The call fails only where there are more CPUs than a cpu_set_t holds. */
int64_t croc_thread_count(int64_t most) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? croc_min(CPU_COUNT(&allowed), most) : most;
}

static void run_chunks(job *work, int64_t thread) {
    const croc_loop *loop = work->loop;
    for (int64_t first = 0; (first = atomic_fetch_add(&work->next_index, loop->chunk)) < loop->count;) {
        for (int64_t index = first; index < first + loop->chunk && index < loop->count; index++) {
            loop->body(loop->state, index, thread);
        }
    }
}

/* Under the lock. */
static job *find_open_job(void) {
    job *work = pool.jobs;
    while (work && (work->joined == work->loop->threads || work->next_index >= work->loop->count)) {
        work = work->next;
    }
    return work;
}

/* Under the lock. NULL if none comes in time. */
static job *await_job(void) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += IDLE_SECONDS;
    job *work = NULL;
    for (int error = 0; !(work = find_open_job()) && error != ETIMEDOUT;) {
        error = pthread_cond_timedwait(&pool.posted, &pool.lock, &deadline);
    }
    return work;
}

static void *serve(void *unused) {
    pthread_mutex_lock(&pool.lock);
    for (job *work = NULL; (work = await_job());) {
        int64_t thread = work->joined++;
        work->running++;
        pthread_mutex_unlock(&pool.lock);
        fesetenv(&work->environment);
        run_chunks(work, thread);
        pthread_mutex_lock(&pool.lock);
        if (--work->running == 0) {
            pthread_cond_broadcast(&pool.left);
        }
    }
    pool.workers--;
    pthread_mutex_unlock(&pool.lock);
    return unused;
}

static void forget_pool(void) {
    pool = (thread_pool)EMPTY_POOL;
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, forget_pool);
}

static void post(job *work) {
    fegetenv(&work->environment);
    pthread_mutex_lock(&pool.lock);
    work->next = pool.jobs;
    pool.jobs = work;
    while (pool.workers + 1 < work->loop->threads && croc_thread_start(serve, 0)) {
        pool.workers++;
    }
    pthread_mutex_unlock(&pool.lock);
    pthread_cond_broadcast(&pool.posted);
}

static void withdraw(job *work) {
    pthread_mutex_lock(&pool.lock);
    job **link = &pool.jobs;
    while (*link && *link != work) {
        link = &(*link)->next;
    }
    *link = work->next;
    while (work->running) {
        pthread_cond_wait(&pool.left, &pool.lock);
    }
    pthread_mutex_unlock(&pool.lock);
}

void croc_parallel_for(const croc_loop *loop) {
    job work = {loop, .joined = 1};
    if (loop->threads <= 1) {
        run_chunks(&work, 0);
        return;
    }
    int cancel_state = 0; /* the workers use the caller's stack */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    post(&work);
    run_chunks(&work, 0);
    withdraw(&work);
    pthread_setcancelstate(cancel_state, NULL);
}
