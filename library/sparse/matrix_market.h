/* The reader of Matrix Market files. */
#ifndef CROC_MATRIX_MARKET_H
#define CROC_MATRIX_MARKET_H

#include "sparse.h"

#include <stdio.h>

/* The format's own limit. Comments may be longer. */
enum { CROC_MATRIX_MARKET_LINE = 1024 };

typedef struct {
    croc_sparse matrix; /* CSR on the host, with both triangles, sorted rows and no column twice in one */
    bool is_symmetric;  /* or Hermitian, as the file says */
} croc_matrix_market;

/* `limit` is the most rows, columns and entries to accept, and at most CROC_SPARSE_LIMIT. A file that cannot be read
 * gives CROC_FAILED, and one that is malformed or past a limit CROC_UNSUITED, with its name, the line and the cause. */
croc_result croc_matrix_market_read(FILE *file, const char *name, croc_type type, int32_t limit,
                                    croc_matrix_market *market);

#endif
