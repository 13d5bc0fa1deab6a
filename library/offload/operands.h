/* What a column-major call reads and writes, and how that lies in the caller's memory and on the device. */
#ifndef CROC_OFFLOAD_OPERANDS_H
#define CROC_OFFLOAD_OPERANDS_H

#include "call.h"

enum { OFFLOAD_ALIGNMENT = 256 };

bool netlib_is_zero(croc_scalar scalar, croc_type type);
bool netlib_is_one(croc_scalar scalar, croc_type type);
croc_scalar netlib_conjugate(croc_scalar scalar, croc_type type);

bool netlib_has_beta(const netlib_routine *routine);

/* False where alpha or k is 0, so that the factors of a product are not read. */
bool netlib_multiplies(const netlib_call *call);

typedef struct {
    int64_t rows, columns;
} netlib_extents;

/* Of A, B or C as it is stored, in Level 2 or 3. A band has its diagonals for rows. */
netlib_extents netlib_extents_of(const netlib_call *call, netlib_role role);

croc_type netlib_type_of(const netlib_routine *routine, netlib_role role);

/* Memory of the caller's. Column j has the rows from top + slope * j up to bottom + slope * j, as far as they exist. */
typedef struct {
    char *address;
    int64_t rows, columns, step; /* in elements */
    int64_t element_bytes;
    int64_t top, bottom, slope;
} offload_block;

typedef struct {
    offload_block block;
    bool is_read, is_written;
    int64_t pitch; /* the elements from column to column in a copy */
    size_t bytes;  /* of a copy, a multiple of OFFLOAD_ALIGNMENT; 0 if the call does not touch the operand */
    int step;      /* what the call takes for a copy in place of the caller's leading dimension or increment */
} offload_operand;

offload_operand offload_operand_of(const netlib_call *call, netlib_role role);

/* The bytes of a dense matrix's copy. */
size_t offload_copy_bytes(int64_t rows, int64_t columns, croc_type type);

#endif
