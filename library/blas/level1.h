/* Level 1. A vector is a matrix of one column, and the vectors of a call have one type and one length. */
#ifndef CROC_LEVEL1_H
#define CROC_LEVEL1_H

#include "level1_args.h"
#include "run.h"
#include "structure.h"

typedef enum {
    CROC_AXPY, /* y += alpha * x, or nothing if alpha is 0 */
    CROC_SCAL, /* x *= alpha */
    CROC_COPY, /* y = x */
    CROC_SWAP,
    CROC_ROT /* by the cosine alpha and the sine beta */
} croc_mapping;

croc_result croc_map(croc_context *context, croc_mapping mapping, int64_t batches, croc_value alpha, croc_value beta,
                     const croc_matrix *x, const croc_matrix *y);

/* rotm. Its five parameters are a vector on the device, or for all batches one on the host. */
croc_result croc_rotm(croc_context *context, int64_t batches, const croc_matrix *x, const croc_matrix *y,
                      const croc_view *parameters, bool is_on_host);

/* z[i] = alpha * x[i] * y[i] + beta * z[i], on OpenCL alone. What 0 scales is not read. */
croc_result croc_add_products(croc_context *context, croc_value alpha, const croc_matrix *x, const croc_matrix *y,
                              croc_value beta, const croc_matrix *z);

/* The last three run on OpenCL alone. imax and imin compare real parts. */
typedef enum { CROC_DOT, CROC_ASUM, CROC_NRM2, CROC_IAMAX, CROC_IAMIN, CROC_SUM, CROC_IMAX, CROC_IMIN } croc_reduction;

/* One number a batch, side by side. */
typedef struct {
    void *address;
    croc_type type; /* unless they are indices */
    uint32_t bytes;
    bool is_on_host;       /* the call then waits for them */
    bool counts_from_zero; /* rather than from 1 */
} croc_results;

/* Only dot reads y, and only it heeds x's conjugation. Empty vectors give zeros. */
croc_result croc_reduce(croc_context *context, croc_reduction reduction, croc_type accumulator, int64_t batches,
                        const croc_matrix *x, const croc_matrix *y, const croc_results *results);

/* rotg on (a, b, c, s), or rotmg on (d1, d2, x1, y1, param). On the host, pointer arrays lie there too. */
croc_result croc_make_rotations(croc_context *context, int64_t batches, const croc_view operands[], bool is_modified,
                                bool is_on_host);

#endif
