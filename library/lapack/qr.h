/* Householder QR, in LAPACK's layout. Q is the product of the I - tau * v * v^H, first to last, where each v is a
 * column below the diagonal, after a 1 that is not stored. `tau` is a vector. */
#ifndef CROC_QR_H
#define CROC_QR_H

#include "run.h"
#include "structure.h"

/* A is dense, is not conjugated, and may be stored by rows. */
croc_result croc_geqrf(croc_context *context, int64_t batches, const croc_matrix *a, const croc_matrix *tau);

/* C = Q * C, or Q^H * C, for the reflectors in all the columns of V, which is a dense block with C's rows. V and tau
 * may be conjugated, and V and C stored by rows. */
croc_result croc_unmqr(croc_context *context, int64_t batches, const croc_matrix *v, const croc_matrix *tau,
                       bool is_adjoint, const croc_matrix *c);

/* C = C * Q, or C * Q^H. */
croc_result croc_unmqr_right(croc_context *context, const croc_matrix *v, const croc_matrix *tau, bool is_adjoint,
                             const croc_matrix *c);

/* Replaces A, whose first tau->rows columns hold reflectors, with the first columns of Q. `host_tau` is a copy. */
croc_result croc_ungqr(croc_context *context, const croc_matrix *a, const croc_matrix *tau, const void *host_tau);

/* Each block of t.rows reflectors, or fewer in the last, is I - V * T * V^H for an upper triangle T. The blocks' T lie
 * side by side in `t`, and likewise the inverses of R's squares on the diagonal. Both have a column for each tau. */
typedef struct {
    croc_matrix factors, tau, t, inverses;
} croc_qr_blocks;

/* Sets `t` and `inverses`. */
croc_result croc_larft_blocks(croc_context *context, const croc_qr_blocks *qr);

#endif
