/* The checks that the routines of all precisions share. */
#ifndef CROC_MAGMA_SPARSE_CHECKS_H
#define CROC_MAGMA_SPARSE_CHECKS_H

#include "magma_auxiliary.h"
#include "sparse_call.h"

sparse_call begin_call(const char *routine, magma_queue_t queue);

/* A magma_?_matrix without its type. */
typedef struct {
    sparse_operand lowered; /* of use once it is checked */
    magma_storage_t format; /* then Magma_CSR, Magma_SELLP or Magma_DENSE */
    magma_location_t location;
} operand;

operand make_operand(croc_sparse at, magma_storage_t format, magma_location_t location);

void check_location(sparse_call *call, magma_location_t location, const char *name);

/* Each checks what can be checked without the device. */
sparse_operand check_operand(sparse_call *call, operand given, const char *name);
sparse_operand check_matrix(sparse_call *call, operand a);
sparse_operand check_vectors(sparse_call *call, operand vectors, const char *name, int32_t rows, int32_t columns);

#endif
