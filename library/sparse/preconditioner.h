/* Jacobi and ILU(0), on the device. The caller owns their memory. */
#ifndef CROC_PRECONDITIONER_H
#define CROC_PRECONDITIONER_H

#include "level_schedule.h"
#include "spmv.h"

typedef struct {
    croc_sparse matrix;        /* a pattern of croc_split_pattern */
    const croc_levels *levels; /* on the host */
    uint64_t order;            /* the device's copy of the levels' order and bounds */
} croc_factor;

typedef enum { CROC_UNPRECONDITIONED, CROC_JACOBI, CROC_ILU } croc_preconditioning;

typedef struct {
    croc_preconditioning kind;
    croc_type type;
    int32_t rows;
    uint64_t reciprocals;     /* of the diagonal, for Jacobi */
    uint64_t diagonal;        /* if there is one, Jacobi divides by it */
    croc_factor lower, upper; /* for ILU, with zeros for values until it is set up */
} croc_preconditioner;

/* Computes the values from A, which is CSR, and waits. An unusable pivot is CROC_UNSUITED, and its row is named.
 * `needs_diagonal` says that a reciprocal is out of range, so that Jacobi must be set up with room for the diagonal. */
croc_result croc_preconditioner_set_up(croc_queue *queue, const croc_preconditioner *m, const croc_sparse *a,
                                       bool *needs_diagonal);

/* Jacobi counts as the left factor. */
typedef enum { CROC_LEFT_FACTOR = 1, CROC_RIGHT_FACTOR = 2, CROC_BOTH_FACTORS = 3 } croc_factors;

/* x = inverse(the factors) * b, where x may be b. */
croc_result croc_precondition(const croc_queue *queue, const croc_preconditioner *m, croc_factors factors, uint64_t b,
                              uint64_t x);

#endif
