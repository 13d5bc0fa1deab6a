/* Blocking the caller's signals for a whole call would not do: Ctrl-C would then go to any other thread, and its
 * handler would jump from there. A caller can be stopped at any instruction, so it uses only atomics and a futex. */
#include "worker.h"

#include "threads.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* glibc exports these, but has no header for them. Unlike pthread_cleanup_push, the first has its routine run by a
 * longjmp too. The last is what destroys a thread_local of C++, and exit runs it before it shuts anything down. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
void _pthread_cleanup_push(struct _pthread_cleanup_buffer *buffer, void (*routine)(void *), void *argument);
void _pthread_cleanup_pop(struct _pthread_cleanup_buffer *buffer, int runs);
int __cxa_thread_atexit_impl(void (*routine)(void *), void *argument, void *library_symbol);
/* NOLINTEND(bugprone-reserved-identifier) */

enum { STACK_BYTES = 16 << 20 }; /* a runtime's compiler runs on it */
enum { PATIENCE_SECONDS = 1 };

/* On the caller's stack. */
typedef struct {
    offload_task *task;
    const croc_blas_call *call;
    offload_outcome outcome;
} request;

/* The address of the request whose turn it is, with these flags, or 0. */
enum { TAKEN = 1, ACCESSED = 2, LEFT = 4, FLAGS = 7 };
static _Atomic uintptr_t turn;
_Static_assert(_Alignof(request) > FLAGS, "the flags need the low bits of an address");

static atomic_uint announcements;
static atomic_bool is_hired, is_late, is_child;
static _Thread_local uintptr_t latest_request, stack_end;

static void announce(void) {
    announcements++;
    syscall(SYS_futex, &announcements, FUTEX_WAKE_PRIVATE, INT_MAX);
}

/* Waits while the turn is `seen`. Returns false at the deadline, if there is one. */
static bool await_change(uintptr_t seen, const struct timespec *deadline) {
    for (unsigned heard = announcements; turn == seen; heard = announcements) {
        if (is_child) {
            croc_fail(CROC_FAILED, "a signal handler forked amid a call on the device, so the child ends.");
            _Exit(EXIT_FAILURE);
        }
        long status = syscall(SYS_futex, &announcements, FUTEX_WAIT_BITSET_PRIVATE, heard, deadline, NULL,
                              FUTEX_BITSET_MATCH_ANY);
        if (status != 0 && errno == ETIMEDOUT) {
            return turn != seen;
        }
    }
    return true;
}

static bool exchange_turn(uintptr_t seen, uintptr_t next) {
    return atomic_compare_exchange_strong(&turn, &seen, next);
}

static bool is_turn_of(uintptr_t seen, uintptr_t address) {
    return (seen & ~(uintptr_t)FLAGS) == address;
}

bool offload_is_abandoned(void) {
    return turn & LEFT;
}

bool offload_begin_access(void) {
    uintptr_t seen = turn;
    return !(seen & LEFT) && exchange_turn(seen, seen | ACCESSED);
}

void offload_end_access(void) {
    if (atomic_fetch_and(&turn, ~(uintptr_t)ACCESSED) & LEFT) {
        announce();
    }
}

/* Does nothing if the request has been taken or withdrawn. */
static void serve(uintptr_t address) {
    if (!exchange_turn(address, address | TAKEN | ACCESSED)) {
        return;
    }
    request *asked = (request *)address;
    offload_task *task = asked->task;
    const croc_blas_call call = *asked->call;
    offload_end_access();
    const offload_outcome outcome = task(&call);
    if (offload_begin_access()) {
        asked->outcome = outcome;
        asked->outcome.progress.tiling.call = asked->call;
    }
    turn = 0;
    announce();
}

/* A runtime needs the dynamic loader's lock, which a caller holds if it is a constructor under dlopen. So the worker
 * takes a request only after it has had that lock, and a caller that waits too long serves itself. With no device the
 * worker ends, or it would keep a process alive whose own threads have all ended. */
static void *work(void *unused) {
    while (offload_stage_is_open()) {
        uintptr_t seen = turn;
        bool is_posted = seen && !(seen & TAKEN);
        if (is_posted || is_late) {
            dlclose(dlopen(NULL, RTLD_LAZY));
            is_late = false;
        }
        if (is_posted) {
            serve(seen);
        } else {
            await_change(seen, NULL);
        }
    }
    is_late = true;
    return unused;
}

/* Returns once the worker has let go of the caller's memory for good. */
static void abandon(void *asked) {
    for (uintptr_t seen = 0; !is_child && is_turn_of(seen = turn, (uintptr_t)asked);) {
        if (!(seen & LEFT)) {
            exchange_turn(seen, seen & TAKEN ? seen | LEFT : 0);
        } else if (seen & ACCESSED) {
            await_change(seen, NULL);
        } else {
            break;
        }
    }
    announce();
}

/* A runtime must not be shut down while the worker is in it. */
static void leave_for_good(void *unused) {
    (void)unused;
    if (latest_request) {
        abandon((void *)latest_request);
    }
    for (uintptr_t seen = 0; !is_child && (seen = turn) & LEFT;) {
        await_change(seen, NULL);
    }
}

static void note_child(void) {
    is_child = is_hired;
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, note_child);
}

static uintptr_t find_stack_end(void) {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) {
        return UINTPTR_MAX;
    }
    void *start = NULL;
    size_t bytes = 0;
    pthread_attr_getstack(&attributes, &start, &bytes);
    pthread_attr_destroy(&attributes);
    return (uintptr_t)start + bytes;
}

/* glibc runs no routine for a jump from a signal stack that is a local variable of one of the callers. */
static bool would_miss_a_jump(uintptr_t address) {
    stack_t handlers = {0};
    sigaltstack(NULL, &handlers);
    return !(handlers.ss_flags & (SS_DISABLE | SS_ONSTACK)) && (uintptr_t)handlers.ss_sp > address &&
           (uintptr_t)handlers.ss_sp < stack_end;
}

static void prepare_thread(void) {
    static _Thread_local bool is_prepared;
    if (is_prepared) {
        return;
    }
    sigset_t previous;
    croc_block_signals(&previous);
    __cxa_thread_atexit_impl(leave_for_good, NULL, &announcements);
    stack_end = find_stack_end();
    is_prepared = true;
    if (!atomic_exchange(&is_hired, true)) {
        is_late = !croc_thread_start(work, STACK_BYTES);
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

static void post(uintptr_t address) {
    while (!exchange_turn(0, address)) {
        uintptr_t seen = turn;
        if (seen) {
            await_change(seen, NULL);
        }
    }
    announce();
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;
    if (is_late || !await_change(address, &deadline)) {
        is_late = true;
        sigset_t previous;
        croc_block_signals(&previous);
        serve(address);
        pthread_sigmask(SIG_SETMASK, &previous, NULL);
    }
}

offload_outcome offload_delegate(offload_task *task, const croc_blas_call *call) {
    request asked = {task, call, .outcome = {false}};
    if (is_child) {
        return asked.outcome;
    }
    int error = errno;
    prepare_thread();
    sigset_t previous;
    bool holds_signals = would_miss_a_jump((uintptr_t)&asked);
    if (holds_signals) {
        croc_block_signals(&previous);
    }
    struct _pthread_cleanup_buffer on_leaving;
    _pthread_cleanup_push(&on_leaving, abandon, &asked);
    latest_request = (uintptr_t)&asked;
    post((uintptr_t)&asked);
    for (uintptr_t seen = 0; is_turn_of(seen = turn, (uintptr_t)&asked);) {
        await_change(seen, NULL);
    }
    _pthread_cleanup_pop(&on_leaving, 0);
    if (holds_signals) {
        pthread_sigmask(SIG_SETMASK, &previous, NULL);
    }
    errno = error;
    return asked.outcome; /* NOLINT(clang-analyzer-core.StackAddressEscape): latest_request is only compared */
}
