/* What the routines of all precisions share. A call remembers its first error, and its later steps then do nothing. */
#ifndef CROC_MAGMA_SPARSE_CALL_H
#define CROC_MAGMA_SPARSE_CALL_H

#include "krylov.h"
#include "magma_auxiliary.h"

enum { MOST_STAGED = 4 };

/* A magma_?_matrix without its type. Dense vectors have `entries` values, and no other array. */
typedef struct {
    croc_sparse at;
    magma_storage_t format; /* Magma_CSR, Magma_SELLP or Magma_DENSE, once it is checked */
    magma_location_t location;
} operand;

typedef struct {
    const char *routine;
    magma_queue_t queue;
    magma_int_t status;
    croc_context *context; /* once the queue's device is current */
    croc_place previous;
    operand staged[MOST_STAGED];
    int staged_count;
} sparse_call;

/* Unless the call has failed already, prints the cause and sets the status. */
__attribute__((format(printf, 3, 4))) void call_fail(sparse_call *call, magma_int_t status, const char *format, ...);

/* These return whether the call can go on. */
static inline bool call_needs(sparse_call *call, const void *pointer, const char *name) {
    if (!pointer) {
        call_fail(call, MAGMA_ERR_INVALID_PTR, "%s is null", name);
    }
    return pointer && !call->status;
}

bool call_enter(sparse_call *call);
bool call_on_host(sparse_call *call, croc_result result);
bool call_on_device(sparse_call *call, croc_result result);

/* Keeps an operand until the call ends. */
operand call_hold(sparse_call *call, operand held);
magma_int_t call_end(sparse_call *call);

/* Checks what can be checked without the device. */
void operand_check(sparse_call *call, const operand *given, const char *name);
void operand_check_matrix(sparse_call *call, const operand *a);
void operand_check_vectors(sparse_call *call, const operand *vectors, const char *name, int32_t rows, int32_t columns);
void operand_check_apart(sparse_call *call, const operand *read, const operand *written);

/* Each gives new arrays, or after a failure none. */
operand operand_allocate(sparse_call *call, operand shape);
operand operand_copy(sparse_call *call, operand from, magma_location_t location);
operand operand_convert(sparse_call *call, const operand *from, int32_t slice_rows, int32_t alignment,
                        magma_location_t location);
void operand_free(operand *owned);

/* The operand itself if it is on the device, or else a copy that the call holds. */
operand operand_stage(sparse_call *call, const operand *given);

/* Copies the values between operands of one shape, unless they are the same array. */
void operand_assign(sparse_call *call, const operand *to, const operand *from);

/* Copies bytes, and waits for them. */
void call_move(sparse_call *call, void *to, magma_location_t to_location, const void *from,
               magma_location_t from_location, size_t bytes);

#endif
