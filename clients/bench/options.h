/* rocblas-bench's settings. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include "faults.h"
#include "matmul_options.h"
#include "routine.h"

/* Of a setting whose default depends on others. */
#define NOT_GIVEN INT64_MIN

enum { NAME_SIZE = 64, MAX_SPLIT_CHOICES = 32, MAX_OPTIONS = 256, MAX_JOBS = 100000, AMD_DEFAULT_N = 128 };

static inline int64_t given_or(int64_t value, int64_t otherwise) {
    return value == NOT_GIVEN ? otherwise : value;
}

/* The values of --method. */
typedef enum { METHOD_NOT_GIVEN, METHOD_STRICT, METHOD_BACK_TO_BACK } timing_method;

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
    int64_t managed, fortran, stochastic_rounding, scans[2];
    double stride_scale;
    int64_t log_function_name, log_datatype, log_both;
    matmul_options matmul;

    /* These are for the whole run. */
    int64_t device, parallel_devices, help, version, compare, method, time_ms, latency, shuffle, layout;
    const char *yaml, *shapes, *kernels, *function_filter, *name_filter, *groups;
    integer_list splits;
    uint64_t typed[MAX_OPTIONS / 64]; /* a bit for each option that the command line has */
    bool is_logged;                   /* the call comes from a log, so the library may have refused it */
    bool includes_common;             /* the file is one of AMD's */
    bool is_tuning;                   /* other routines than GEMM are then passed over, not refused */
    bool is_table;                    /* whatever the other options say */
} bench_options;

/* Under this name the bench, or a line of a log, has -f matmul and AMD's default precision for it. */
extern const char matmul_program[];

/* Whether the word, with any folder before it, is the program. */
bool names_program(const char *word, size_t length, const char *program);

bench_options options_from_command_line(int argc, char **argv);

/* Applies the words of a command line in a log, of which the first is the program. */
void options_apply_line(bench_options *options, int count, char **words);

/* The option that has this YAML key, in any letter case; or -1. */
int option_named(const char *key);

const char *option_key(int index);
bool option_is_number(int index);
bool option_was_typed(const bench_options *options, int index);
void option_set(bench_options *options, int index, const char *text, origin where);

/* The key of the first setting that is given and that only matmul takes, or null. */
const char *option_only_for_matmul(const bench_options *options);

/* Resolves the settings that stand for others. */
void options_complete(bench_options *options);

void options_print_help(void);

/* The problems to run, in order. */
typedef struct {
    bench_options options;
    origin where;
} bench_job;

typedef struct {
    bench_job *items;
    long count;
    long offered;     /* by the file, with those that are filtered out or passed over */
    long passed_over; /* because they make no call */
    long refused;     /* those of them that AMD's bench might have run */
} job_list;

/* Checks a problem, and adds it unless a filter drops it. `fault` is one that was found in its settings, or NULL. A
 * fault ends the program, but in a log or in one of AMD's files it costs only that problem. */
void jobs_add(job_list *jobs, const bench_options *options, origin where, const char *fault);

/* Each row starts as a copy of `defaults`. */
void jobs_read_shapes(job_list *jobs, const char *path, const bench_options *defaults);

#endif
