/* Operands, as the host describes them and the portable kernels read them. */
#ifndef CROC_OPERAND_H
#define CROC_OPERAND_H

#include "gemm_args.h"
#include "types.h"

/* A batch of dense matrices in device memory. */
typedef struct {
    croc_operand at;
    croc_type type;
    bool is_array, is_conjugate;
} croc_view;

/* A scalar of the routine's accumulator type, or the device address of one. An address is in words[0], and words[1] has
 * the bytes from one batch's scalar to the next. */
typedef struct {
    croc_scalar bits;
    croc_type type; /* of what lies at the address: the accumulator type, a narrower one, or its real part's */
    bool is_address;
} croc_value;

typedef enum { CROC_NO_MIRROR, CROC_SYMMETRIC, CROC_HERMITIAN } croc_mirror;

/* A block of a matrix with any structure. A vector is a block of one column.
 *
 * Element (i, j) of the whole is stored if -above <= i - j <= below. It lies where the view says, and a further
 * row_curve * i * (i + 1) / 2 + column_curve * j * (j + 1) / 2 bytes on, which is how packed columns grow or shrink.
 * An element that is not stored is 0, or under a mirror what (j, i) says. A Hermitian diagonal is real. */
typedef struct {
    croc_view view;
    int64_t first_row, first_column; /* of the block, in the whole */
    int64_t rows, columns;           /* of the block */
    int64_t below, above;            /* INT64_MAX for no limit */
    int32_t row_curve, column_curve;
    croc_mirror mirror;
    bool has_unit_diagonal; /* which is then not read */
    bool skips_zeros; /* in Level 2, a column counts for nothing where the vector has a 0, even if it is not finite */
} croc_matrix;

/* The first member of every argument block but GEMM's. Each workgroup takes one work item of one batch. */
typedef struct {
    int64_t first_batch, first_item;
    croc_divisor items; /* of a batch, in this launch */
} croc_grid;

#endif
