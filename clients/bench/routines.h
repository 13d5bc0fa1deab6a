/* How a job's settings become a call. */
#ifndef BENCH_ROUTINES_H
#define BENCH_ROUTINES_H

#include "gemm.h"
#include "jobs.h"
#include "matmul_problem.h"

enum { AMD_DEFAULT_LD = 128 };

typedef struct {
    const bench_options *options;
    origin where;
    const blas_entry *entry;
    blas_problem problem;
    int64_t copies;        /* that the flush options ask for, or 0 */
    matmul_problem matmul; /* if the options are is_matmul. The entry and the problem are then those of its GEMM */
} bench_case;

/* True if the options ask for a table, rather than AMD's output. */
bool wants_table(const bench_options *options);

bool wants_strict_method(const bench_options *options);

/* What the library is lent. 0 leaves the workspace to it. */
int64_t workspace_bytes_of(const bench_options *options);
data_kind table_data(const bench_options *options);

/* Ends the program if the settings do not make a call. With `announces`, says which of them it has raised. */
bench_case case_from_job(const bench_job *job, bool announces);

/* Which of --a_type to --d_type sets a type argument, which is the `ordinal`th of its prototype, from 0. */
int type_flag_of(const entry_argument *given, int ordinal);

/* How much data must pass between two uses of an operand for it to have left the L2 cache. */
double cache_flush_bytes(void);

/* How many copies of the operands it takes to fill so many bytes. */
int64_t copies_to_fill(const blas_problem *problem, double bytes);

void routines_print_names(void);

#endif
