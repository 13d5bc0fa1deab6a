/* Sparse matrices on the device, times vectors. A vector is the address of contiguous elements of the matrix's type. */
#ifndef CROC_SPMV_H
#define CROC_SPMV_H

#include "device.h"
#include "sparse.h"
#include "sparse_args.h"

/* z = alpha * A * x + beta * y, with scalars from the host. With beta = 0, y is not read. z may be y, but not x. */
croc_result croc_spmv(croc_queue *queue, croc_value alpha, const croc_sparse *a, uint64_t x, croc_value beta,
                      uint64_t y, uint64_t z);

/* Sets z as its argument block says. */
croc_result croc_sparse_fill(const croc_queue *queue, croc_type type, croc_sparse_fill_args args);

/* Copies bytes, and waits for them. */
croc_result croc_sparse_copy(const croc_queue *queue, void *to, const void *from, size_t bytes, bool is_upload);

static inline croc_sparse_arrays croc_arrays_of(const croc_sparse *a) {
    return (croc_sparse_arrays){(uintptr_t)a->starts, (uintptr_t)a->indices, (uintptr_t)a->values};
}

#endif
