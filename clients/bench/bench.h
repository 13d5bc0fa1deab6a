/* What a run of rocblas-bench keeps from one problem to the next, and its two kinds of output. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "peer.h"
#include "routines.h"
#include "workload.h"

typedef struct {
    double log_sum;
    long count;
} geometric_mean;

typedef struct bench_api bench_api;
typedef struct matmul_state matmul_state;

typedef struct {
    const bench_api *api; /* of the current problem */
    matmul_state *matmul; /* or null, until there is such a problem */
    rocblas_handle handle;
    void *stream;
    const peer_library *peer; /* or null */
    peer_resources lent;      /* to the peer, from when it is loaded */
    void *foreign_kernel;     /* runs after each timed call in the strict method; else null */
    workload *workload;
    void *workspace;
    int64_t workspace_bytes;
    long failures, passed_over, peer_refusals;
    size_t device_bytes;     /* that were free at the start */
    bool is_managed;         /* the workload's memory */
    bool has_other_routines; /* than the GEMM family, in a table */
    geometric_mean tflops, ratio, best_gain;
    double *gains, largest_gain;
    problem_text most_improved;
    double *ratios; /* ratio.count of them */
    double worst_ratio;
    problem_text worst;
} bench;

/* Prints a line that names the device. */
bench bench_open(const bench_options *options);
void bench_close(bench *self);

/* Another handle with the bench's stream and workspace, and the problem's math mode. */
rocblas_handle bench_create_handle(const bench *self, const blas_problem *problem);

/* Loads the peer's library, and allocates its workspace. The peer must be opened before the bench is closed. */
void bench_load_peer(bench *self, const bench_options *options);

/* If there is a peer: loads and opens it, and prints a line that names it. */
void bench_open_peer(bench *self, const bench_options *options);

/* Gives the handle the case's workspace and modes, and the case the device's kinds of FP8. */
void bench_configure(bench *self, bench_case *item);

/* Loads the workload, and gives the handle its pointer mode. */
void bench_load(bench *self, const workload_spec *spec);

problem_text bench_describe(const bench *self, const blas_problem *problem);

/* "" for kernel 0. */
const char *bench_kernel_name(const bench *self, rocblas_int kernel);

/* Says on stderr what went wrong with a problem, and counts it. */
void bench_fail(bench *self, const blas_problem *problem, const char *who, const char *fault);

/* The same for a call that was refused. One from a log is passed over, since its program was refused too. Returns
 * whether it was. */
bool bench_refuse(bench *self, const bench_case *item, const char *refusal);

/* Otherwise it has refused the case, whose operands need more memory than the device has. */
bool bench_has_room(bench *self, const bench_case *item);

/* A line of column names and a line of values, as AMD's bench prints them. */
void amd_report(bench *self, const bench_case *item);

/* The same for each algorithm that is asked for, as hipblaslt-bench prints them. */
void matmul_report(bench *self, const bench_case *item);

/* Needs a process in which the library has done nothing yet. Ends the program on a failure. */
void latency_report(const job_list *jobs);

/* Ends the program on a failure. */
void shuffle_report(const bench_options *options, const job_list *jobs);

/* A table has one header, a line for each problem and each kernel that is asked for, and a summary. */
void table_begin(bench *self, const bench_options *options, const job_list *jobs);
void table_report(bench *self, const bench_case *item);
void table_end(const bench *self, const bench_options *options);

#endif
