/* How the operands of a column-major call lie in the caller's memory and on the device. */
#ifndef CROC_OFFLOAD_OPERANDS_H
#define CROC_OFFLOAD_OPERANDS_H

#include "blas_call.h"

enum { OFFLOAD_ALIGNMENT = 256 };

/* Memory of the caller's. Column j has the rows from top + slope * j up to bottom + slope * j, as far as they exist. */
typedef struct {
    char *address;
    int64_t rows, columns, ld; /* in elements */
    int64_t element_bytes;
    int64_t top, bottom, slope;
} offload_block;

typedef struct {
    offload_block block;
    bool is_read, is_written;
    int64_t pitch; /* the elements from column to column in a copy */
    size_t bytes;  /* of a copy, a multiple of OFFLOAD_ALIGNMENT; 0 if the call does not touch the operand */
    int64_t ld;    /* what the call takes for a copy in place of the caller's leading dimension or increment */
} offload_operand;

offload_operand offload_operand_of(const croc_blas_call *call, croc_role role);

/* The bytes of a dense matrix's copy. */
size_t offload_copy_bytes(int64_t rows, int64_t columns, croc_type type);

#endif
