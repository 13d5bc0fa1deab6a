/* Every host thread that the library starts comes from here. None takes the program's signals. */
#ifndef CROC_THREADS_H
#define CROC_THREADS_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Blocks all signals but the faults that the thread causes, until pthread_sigmask puts `previous` back. */
void croc_block_signals(sigset_t *previous);

/* Starts a detached thread with those signals blocked. A stack of 0 bytes is the system's default. */
bool croc_thread_start(void *(*run)(void *unused), size_t stack_bytes);

/* The CPUs in the calling thread's affinity mask, which for an MPI rank are its own, but at most `most`. */
int64_t croc_thread_count(int64_t most);

/* Runs iteration `index`. `thread` is below the loop's `threads`, and no two iterations run at once with the same. */
typedef void croc_loop_body(void *state, int64_t index, int64_t thread);

typedef struct {
    croc_loop_body *body;
    void *state;
    int64_t count;
    int64_t chunk;   /* the iterations that a thread claims at once; at least 1 */
    int64_t threads; /* the most that take part, with the caller */
} croc_loop;

/* A parallel for with a dynamic schedule, on one pool. It cannot fail, since the caller does what no other thread does.
 * Any number of threads may call it at once. */
void croc_parallel_for(const croc_loop *loop);

#endif
