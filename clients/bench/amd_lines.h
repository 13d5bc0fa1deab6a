/* What AMD's two benches have alike: the mean time of a loop of calls, and a line of names over a line of values. */
#ifndef BENCH_AMD_LINES_H
#define BENCH_AMD_LINES_H

#include "timing.h"

typedef struct {
    char names[512];
    char values[1024];
} csv_lines;

__attribute__((format(printf, 3, 4))) void lines_add(csv_lines *lines, const char *name, const char *format, ...);

/* In billions a second. A negative count gets no column. */
void lines_add_rate(csv_lines *lines, const char *name, const char *blank, double count, double microseconds);

data_kind amd_data(const bench_options *options);

/* Sets up the operands. On the simulator, whose times do not depend on them, only if they are to be checked. */
contender amd_load(bench *self, const bench_case *item, bool will_check);

/* Gives the mean of `timed` calls after `cold` ones. Returns null, or the fault. */
const char *amd_time(const contender *ours, int64_t cold, int64_t timed, double *microseconds);

#endif
