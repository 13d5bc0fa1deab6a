/* A library that rocblas-bench loads at run time, and times beside this one. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "gemm.h"

/* The values of --compare. */
typedef enum { NO_PEER, PEER_CUBLAS, PEER_CLBLAST } peer_choice;

typedef struct {
    const char *name, *column; /* in messages, and at the start of its columns' names */
    double slack;              /* for workload_check */

    /* Loads the shared library, which `open` does too. Ends the program if there is none. */
    void (*load)(void);

    /* Returns what tells this copy of the library from others: its version or its file. */
    const char *(*open)(void *stream, size_t workspace_bytes);
    void (*close)(void);

    /* Returns null, or why it did not make the call. */
    const char *(*call)(const blas_problem *problem, const blas_pointers *pointers, rocblas_pointer_mode mode);
} peer_library;

extern const peer_library cublas_peer, clblast_peer;

/* Null for NO_PEER. */
static inline const peer_library *peer_of(int64_t choice) {
    const peer_library *const peers[] = {[PEER_CUBLAS] = &cublas_peer, [PEER_CLBLAST] = &clblast_peer};
    return peers[choice];
}

#endif
