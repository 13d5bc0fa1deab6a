/* The routines that the bench knows, and how a job's settings become a call. */
#ifndef BENCH_ROUTINES_H
#define BENCH_ROUTINES_H

#include "gemm.h"
#include "options.h"

typedef struct {
    const char *name;
    gemm_routine routine;
    batch_form form;
    const char *columns; /* of its CSV line, as AMD's bench has them */
} routine_row;

typedef struct {
    const bench_options *options;
    const routine_row *row;
    gemm_problem problem;
    int64_t copies; /* that the flush options ask for, or 0 */
} bench_case;

/* True if the options ask for a table, rather than AMD's output. */
bool wants_table(const bench_options *options);

/* Ends the program if the settings do not make a call. With `announces`, says which of them it has raised. */
bench_case case_from_job(const bench_job *job, bool announces);

/* How many copies of the operands it takes to fill so many bytes. */
int64_t copies_to_fill(const gemm_problem *problem, double bytes);

void routines_print_names(void);

#endif
