/* A library that rocblas-bench loads at run time, and times beside this one. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "bound_call.h"
#include "gemm.h"

/* The values of --compare. */
typedef enum { NO_PEER, PEER_CUBLAS, PEER_CLBLAST } peer_choice;

/* Of this library. 0 leaves either to it. */
typedef struct {
    rocblas_int kernel, splits;
} kernel_choice;

/* Algorithm 0 is the library's default. */
enum { MAX_OTHER_ALGORITHMS = 16 };

typedef struct {
    void *stream;
    void *workspace;
    size_t workspace_bytes;
} peer_resources;

typedef struct {
    const char *name, *column; /* in messages, and at the start of its columns' names */
    double slack;              /* for workload_check */
    bool takes_workspace;

    /* Loads the shared library, and ends the program if there is none. */
    void (*load)(void);

    /* Returns what tells this copy of the library from others: its version or its file. */
    const char *(*open)(const peer_resources *lent);
    void (*close)(void);

    /* Finds algorithms for a problem beside the default, and returns their count. They are numbered from 1, and last
     * until the next search. Null if the library offers none. */
    int (*find_algorithms)(const blas_problem *problem);

    /* Returns null, or why there is no such call. */
    const char *(*bind)(bound_call *call, const blas_problem *problem, const blas_pointers *pointers,
                        rocblas_pointer_mode mode, int algorithm);
    const char *(*status_name)(int status);
} peer_library;

extern const peer_library cublas_peer, clblast_peer;

/* Null for NO_PEER. */
static inline const peer_library *peer_of(int64_t compare) {
    const peer_library *const peers[] = {[PEER_CUBLAS] = &cublas_peer, [PEER_CLBLAST] = &clblast_peer};
    return peers[compare];
}

#endif
