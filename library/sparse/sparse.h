/* Sparse matrices, and their formats on the host. */
#ifndef CROC_SPARSE_H
#define CROC_SPARSE_H

#include "result.h"
#include "types.h"

#include <stddef.h>

/* The most rows, columns or entries. It leaves room to count one past the last. */
enum { CROC_SPARSE_LIMIT = INT32_MAX - 1 };

/* In CSR, row i has the entries from starts[i] up to starts[i + 1], in any order, and those of one column add up.
 * In SELL-P (sliced ELLPACK), `starts` divides the entries among slices of `slice_rows` rows. A slice has its rows'
 * first entries, then their second ones, and so on, and is padded with zeros in column 0. */
typedef struct {
    croc_type type;
    int32_t rows, columns;
    int32_t entries;    /* padding included. On the device it only sizes launches */
    int32_t slice_rows; /* 0 for CSR */
    int32_t *starts, *indices;
    void *values;
} croc_sparse;

/* The index of the last of `starts`. */
static inline int32_t croc_sparse_lines(const croc_sparse *a) {
    return a->slice_rows ? a->rows / a->slice_rows + (a->rows % a->slice_rows != 0) : a->rows;
}

/* All that follows takes arrays on the host, and says why if it fails. A fault of the input is CROC_UNSUITED. */

/* Zeroed memory for `free`, or NULL. */
void *croc_sparse_calloc(size_t count, size_t bytes);

/* Gives a matrix zeroed arrays of the sizes that it states. */
croc_result croc_sparse_allocate(croc_sparse *a);
void croc_sparse_free(croc_sparse *a);

/* Whether the starts rise from 0 and the columns exist. */
croc_result croc_sparse_check(const croc_sparse *a);

/* Each makes new arrays. The slices' widths are multiples of `alignment`. */
croc_result croc_csr_to_sellp(const croc_sparse *a, int32_t slice_rows, int32_t alignment, croc_sparse *sliced);
croc_result croc_sellp_to_csr(const croc_sparse *sliced, croc_sparse *a);

/* From either format to SELL-P, or with no `slice_rows` to CSR. It frees the old arrays, after a failure too. */
croc_result croc_sparse_convert(croc_sparse *a, int32_t slice_rows, int32_t alignment);

/* The most entries that a row stores. */
int32_t croc_sparse_width(const croc_sparse *a);

#endif
