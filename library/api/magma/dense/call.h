/* A call of one of MAGMA's dense, batched or auxiliary routines, as the generated wrappers hand it over. */
#ifndef CROC_MAGMA_DENSE_CALL_H
#define CROC_MAGMA_DENSE_CALL_H

#include "lapack_call.h"
#include "magma_types.h"

typedef enum { DENSE_WORK, DENSE_REAL_WORK, DENSE_INTEGER_WORK, DENSE_WORK_COUNT } dense_work;

/* The arguments that can be wrong. */
typedef enum {
    DENSE_UNCHECKED,
    DENSE_SIDE,
    DENSE_UPLO,
    DENSE_PART, /* an uplo that may be MagmaFull */
    DENSE_TRANS,
    DENSE_TRANS_B,
    DENSE_DIAG,
    DENSE_NORM,
    DENSE_JOB,
    DENSE_JOB_U,
    DENSE_JOB_VT,
    DENSE_M,
    DENSE_N,
    DENSE_K,
    DENSE_NRHS,
    DENSE_BATCHES,
    DENSE_ROW,
    DENSE_LAST_ROW,
    DENSE_ROW_STRIDE,
    DENSE_COLUMN_STRIDE,
    DENSE_LENGTH,                                       /* plus a dense_work */
    DENSE_LD = DENSE_LENGTH + DENSE_WORK_COUNT,         /* plus a croc_lapack_role */
    DENSE_ARRAY = DENSE_LD + CROC_LAPACK_ROLE_COUNT,    /* likewise */
    DENSE_SIZES = DENSE_ARRAY + CROC_LAPACK_ROLE_COUNT, /* plus a croc_group_size */
    DENSE_VALUES = DENSE_SIZES + CROC_VBATCHED_COUNT,
    DENSE_ITERATIONS
} dense_argument;

enum { DENSE_MAX_ARGUMENTS = 18 };

typedef struct {
    const char *name;
    uint64_t checked;                       /* a bit for each dense_argument */
    uint8_t arguments[DENSE_MAX_ARGUMENTS]; /* each a dense_argument, in the prototype's order */
} dense_routine;

/* What a routine has no argument for is 0. */
typedef struct {
    const dense_routine *routine;
    croc_lapack_call lapack;
    uint64_t bad_options; /* a bit for each dense_argument */
    void *works[DENSE_WORK_COUNT];
    int32_t lengths[DENSE_WORK_COUNT];
    int32_t *info;
    magma_queue_t queue;
    croc_lapack_outcome outcome;
} dense_call;

/* The lowering's value for one of MAGMA's. Notes an unknown one in the call. */
unsigned dense_option(dense_call *call, dense_argument option, unsigned given);

/* Checks the call and runs it. Returns its info. */
int32_t dense_serve(dense_call *call);

static inline bool dense_takes(const dense_call *call, int argument) {
    return call->routine->checked >> argument & 1;
}

bool dense_is_query(const dense_call *call);
bool dense_is_empty(const dense_call *call);

/* Minus the position in the prototype of the first of these arguments, or of the first bad one. 0 if there is none. */
int32_t dense_blame(const dense_call *call, uint64_t arguments);
int32_t dense_check(const dense_call *call);

/* Writes each work array's length in its first element, rounded up. */
void dense_answer_lengths(const dense_call *call);

#endif
