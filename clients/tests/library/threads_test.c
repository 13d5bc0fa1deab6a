/* The pool of host threads: what a loop is promised, beside other callers and in the child of a fork. */
#include "check.h"
#include "threads.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 1001, THREADS = 4, CALLERS = 3, ROUNDS = 200, DEADLINE_SECONDS = 120 };

typedef struct {
    atomic_int visits[COUNT];
    atomic_bool is_busy[THREADS], has_clash;
} tally;

static void visit(void *state, int64_t index, int64_t thread) {
    tally *seen = state;
    if (thread >= THREADS || atomic_exchange(&seen->is_busy[thread], true)) {
        seen->has_clash = true;
        return;
    }
    seen->visits[index]++;
    seen->is_busy[thread] = false;
}

/* Returns NULL if each iteration of each loop ran once, on a thread number of its own. */
static void *run_loops(void *wrong) {
    for (int64_t round = 0; round < ROUNDS; round++) {
        tally seen = {.has_clash = false};
        int64_t count = round * COUNT / (ROUNDS - 1);
        croc_parallel_for(&(croc_loop){visit, &seen, count, .chunk = 1 + round % 7, .threads = 1 + round % THREADS});
        for (int64_t i = 0; i < COUNT; i++) {
            if (seen.has_clash || seen.visits[i] != (i < count)) {
                return wrong;
            }
        }
    }
    return NULL;
}

typedef struct {
    atomic_int arrivals;
    int rounding[THREADS];
    bool blocks_interrupts[THREADS];
} meeting;

/* No iteration ends until all have begun, so each has a thread of its own. */
static void meet(void *state, int64_t index, int64_t thread) {
    (void)index;
    meeting *all = state;
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    all->blocks_interrupts[thread] = sigismember(&blocked, SIGINT);
    all->rounding[thread] = fegetround();
    for (all->arrivals++; all->arrivals < THREADS;) {
        sched_yield();
    }
}

static void check_workers(int rounding) {
    meeting all = {.arrivals = 0};
    fesetround(rounding);
    croc_parallel_for(&(croc_loop){meet, &all, THREADS, .chunk = 1, .threads = THREADS});
    fesetround(FE_TONEAREST);
    for (int thread = 0; thread < THREADS; thread++) {
        CHECK(all.rounding[thread] == rounding && all.blocks_interrupts[thread] == (thread > 0));
    }
}

static void check_child(void) {
    pid_t child = fork();
    if (child == 0) {
        alarm(DEADLINE_SECONDS);
        check_workers(FE_TONEAREST);
        if (failures) {
            _Exit(EXIT_FAILURE);
        }
        pthread_exit(NULL); /* the process ends, with 0, once the idle workers have */
    }
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

int main(void) {
    alarm(DEADLINE_SECONDS);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    check_workers(FE_TONEAREST);
    check_workers(FE_UPWARD);
    check_child();

    pthread_t callers[CALLERS];
    for (int i = 0; i < CALLERS; i++) {
        CHECK(pthread_create(&callers[i], NULL, run_loops, &failures) == 0);
    }
    for (int i = 0; i < CALLERS; i++) {
        void *wrong = NULL;
        CHECK(pthread_join(callers[i], &wrong) == 0 && !wrong);
    }
    CHECK(croc_thread_count(1) == 1 && croc_thread_count(INT64_MAX) >= 1);
    return failures != 0;
}
