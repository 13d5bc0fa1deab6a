/* Which rows of the override file a problem's result goes under. */
#ifndef TUNE_ROW_KEY_H
#define TUNE_ROW_KEY_H

#include "bench.h"
#include "overrides.h"

typedef struct {
    croc_tuned problem;
    /* Of a second row, or CROC_TYPE_COUNT. The GEMM inside a hipBLASLt product writes D if its kernel has the epilogue,
     * and otherwise accumulators. The API does not tell which. */
    croc_type other_output;
} row_key;

/* False if no row can match the problem. */
bool row_key_of(bench *self, bench_case *item, row_key *key);

#endif
