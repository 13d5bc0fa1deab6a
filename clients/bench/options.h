/* rocblas-bench's settings. One table gives each its flag, its YAML key, its range and its help. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include "routine.h"

/* Of a setting whose default depends on others. */
#define NOT_GIVEN INT64_MIN

enum { NAME_SIZE = 64, MAX_SPLIT_CHOICES = 32 };

typedef struct {
    int64_t count;
    int64_t values[MAX_SPLIT_CHOICES];
} integer_list;

typedef struct {
    char function[NAME_SIZE], name[NAME_SIZE];
    int64_t precision, types[MATRIX_COUNT], compute_type, composite_compute_type;
    int64_t trans_a, trans_b, side, uplo, diag, geam_ex_op;
    int64_t m, n, k, kl, ku, batch_count, call_count;
    int64_t lds[OPERAND_RESULT], strides[OPERAND_RESULT], any_stride; /* a vector's ld is its increment */
    double alpha, alphai, beta, betai;
    int64_t algo, solution_index, flags, math_mode, atomics_not_allowed, atomics_mode, outofplace, api, workspace;
    int64_t initialization, verify, unit_check, iters, cold_iters, flush_batch_count, flush_memory_size;
    int64_t log_function_name, log_datatype, log_both;

    int64_t device, help, version, compare, time_ms, latency;
    const char *yaml, *shapes, *kernels, *function_filter, *name_filter;
    integer_list splits;
    bool is_tuning; /* other routines than GEMM are then passed over, not refused */
    bool is_table;  /* whatever the other options say */
} bench_options;

/* Where a setting came from, for messages. A null file is the command line. */
typedef struct {
    const char *file;
    long line;
} origin;

__attribute__((noreturn, format(printf, 2, 3))) void die_at(origin where, const char *format, ...);

bench_options options_from_command_line(int argc, char **argv);

/* Sets the option that has this YAML key, in any letter case. */
void options_set(bench_options *options, const char *key, const char *text, origin where);

void options_print_help(void);

/* The problems to run, in order. */
typedef struct {
    bench_options options;
    origin where;
} bench_job;

typedef struct {
    bench_job *items;
    long count;
} job_list;

void jobs_add(job_list *jobs, const bench_options *options, origin where);

/* Each row or entry starts as a copy of `defaults`. */
void jobs_read_shapes(job_list *jobs, const char *path, const bench_options *defaults);
void jobs_read_yaml(job_list *jobs, const char *path, const bench_options *defaults);

#endif
