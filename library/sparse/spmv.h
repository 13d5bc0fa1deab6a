/* Sparse matrices on the device, times vectors. A vector is the address of contiguous elements of the matrix's type. */
#ifndef CROC_SPMV_H
#define CROC_SPMV_H

#include "device.h"
#include "sparse.h"
#include "sparse_args.h"

#include <float.h>

/* Finite numbers of the type are below 2 to this power. */
static inline int32_t croc_exponent_limit(croc_type type) {
    return croc_is_single(type) ? FLT_MAX_EXP : DBL_MAX_EXP;
}

/* A factor within this many doublings of 1 leaves room for another, and for two roundoffs. */
static inline int32_t croc_ordinary_exponent(croc_type type) {
    return croc_exponent_limit(type) / 3;
}

croc_value croc_sparse_value(croc_type type, double re, double im);

/* y = alpha * A * x + beta * y, with scalars from the host. What 0 scales is not read. y is not x. */
croc_result croc_spmv(croc_queue *queue, croc_value alpha, const croc_sparse *a, uint64_t x, croc_value beta,
                      uint64_t y);

/* The same where A * x is known to be in range without alpha. */
croc_result croc_plain_spmv(croc_queue *queue, croc_value alpha, const croc_sparse *a, uint64_t x, croc_value beta,
                            uint64_t y);

/* Fills in the block's matrix and its division of the work, and launches it. */
croc_result croc_exact_residual(const croc_queue *queue, const croc_sparse *a, croc_exact_args args);

/* Sets z as its argument block says. */
croc_result croc_sparse_fill(const croc_queue *queue, croc_type type, croc_sparse_fill_args args);

/* Copies bytes, and waits for them. */
croc_result croc_sparse_copy(const croc_queue *queue, void *to, const void *from, size_t bytes, bool is_upload);

static inline croc_sparse_arrays croc_arrays_of(const croc_sparse *a) {
    return (croc_sparse_arrays){(uintptr_t)a->starts, (uintptr_t)a->indices, (uintptr_t)a->values};
}

#endif
