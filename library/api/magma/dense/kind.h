/* What the forms and precisions of one routine share. */
#ifndef CROC_MAGMA_DENSE_KIND_H
#define CROC_MAGMA_DENSE_KIND_H

#include "auxiliary.h"
#include "call.h"
#include "magma_types.h"

/* An extent is a dense_argument's value, or one of these. */
typedef enum {
    DENSE_ONE = DENSE_ARRAY,
    DENSE_LEAST,  /* of m and n */
    DENSE_ORDER,  /* m on the left side, and n on the right */
    DENSE_SWAPS,  /* laswp's */
    DENSE_A_ROWS, /* these four are GEMM's, as stored */
    DENSE_A_COLUMNS,
    DENSE_B_ROWS,
    DENSE_B_COLUMNS,
    DENSE_U_ROWS, /* these four are the SVD's, and are 0 for vectors that have no array of their own */
    DENSE_U_COLUMNS,
    DENSE_VT_ROWS,
    DENSE_VT_COLUMNS
} dense_extent;

/* What a routine does with an array, which says which way one on the host is copied. */
typedef enum { DENSE_IGNORES, DENSE_READS, DENSE_WRITES, DENSE_UPDATES = DENSE_READS | DENSE_WRITES } dense_access;

typedef struct {
    uint8_t rows, columns; /* each a dense_extent */
    dense_access access;
} dense_shape;

#define DENSE_HAS_INFOS [DENSE_INFOS] = {DENSE_ONE, DENSE_ONE, DENSE_WRITES}

/* A checked call that is not empty. Each array is on the device: in workspace, if the caller's is not, or if the
 * routine has no argument for it. */
typedef struct {
    dense_call *call;
    croc_context *context;
    int64_t batches;
    croc_matrix operands[DENSE_ROLE_COUNT];
    uint64_t infos;
    int32_t info;
} dense_job;

typedef struct {
    int64_t of[DENSE_WORK_COUNT];
} dense_lengths;

typedef struct dense_kind {
    croc_result (*run)(dense_job *job);
    dense_shape shapes[DENSE_ROLE_COUNT];
    uint64_t (*find_bad)(const dense_call *call); /* more than the shapes show, as bits of dense_argument; or NULL */
    croc_result (*admit)(const dense_call *call); /* refuses a good call that is past a limit; or NULL */
    dense_lengths (*work_lengths)(const dense_call *call); /* or NULL */
} dense_kind;

static inline uint64_t dense_flag(int argument, bool is_bad) {
    return (uint64_t)is_bad << argument;
}

static inline bool dense_takes(const dense_call *call, int argument) {
    return call->routine->checked >> argument & 1;
}

int64_t dense_extent_of(const dense_call *call, int extent);

/* The place in the prototype of the first of these arguments, from 1, or 0. */
int32_t dense_first_position(const dense_routine *routine, uint64_t arguments);

/* Minus the position of the first bad argument, or 0. */
int32_t dense_check(const dense_call *call);
bool dense_is_query(const dense_call *call);
bool dense_is_empty(const dense_call *call);

dense_lengths dense_geqrf_lengths(const dense_call *call);
dense_lengths dense_gels_lengths(const dense_call *call);
dense_lengths dense_unmqr_lengths(const dense_call *call);
dense_lengths dense_heevd_lengths(const dense_call *call);
dense_lengths dense_gesvd_lengths(const dense_call *call);

/* Writes each work array's length in its first element, rounded up. */
void dense_answer_lengths(const dense_call *call);

croc_triangle dense_triangle(const dense_call *call);
croc_matrix dense_operated(int32_t trans, croc_matrix matrix);

/* After a step that has set the infos. A batch goes on whatever they are; one matrix's becomes the job's. */
croc_result dense_settle(dense_job *job, croc_result result);

#endif
