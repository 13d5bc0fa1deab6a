/* A call of a sparse routine whose matrices and vectors may each lie on the host or the device. A call remembers its
 * first error, as a status of the face's, and its later steps then do nothing. */
#ifndef CROC_SPARSE_CALL_H
#define CROC_SPARSE_CALL_H

#include "krylov.h"

/* A face's statuses, of which 0 is success, and its allocators. Programs own and free what the routines make. */
typedef struct {
    int bad_value, null_pointer, bad_pivot, no_host_memory, no_device_memory, device_failed;
    struct {
        int (*allocate)(void **memory, size_t bytes);
        int (*release)(void *memory);
    } host, device;
} sparse_face;

/* Dense vectors have `entries` values, and no other array. */
typedef struct {
    croc_sparse at;
    bool is_dense, is_on_device;
} sparse_operand;

enum { SPARSE_MOST_HELD = 4 };

typedef struct {
    const sparse_face *face;
    const char *routine;
    croc_context *context; /* may be NULL while the device is not needed */
    int status;
    bool has_entered;
    croc_place previous;
    sparse_operand held[SPARSE_MOST_HELD];
    int held_count;
} sparse_call;

/* Unless the call has failed already, prints the cause and sets the status. */
__attribute__((format(printf, 3, 4))) void sparse_fail(sparse_call *call, int status, const char *format, ...);

/* These four return whether the call can go on. */
static inline bool sparse_needs(sparse_call *call, const void *pointer, const char *name) {
    if (!pointer) {
        sparse_fail(call, call->face->null_pointer, "%s is null", name);
    }
    return pointer && !call->status;
}

bool sparse_enter(sparse_call *call); /* makes the context's device current, until the end */
bool sparse_on_host(sparse_call *call, croc_result result);
bool sparse_on_device(sparse_call *call, croc_result result);

/* Keeps an operand until the call ends. */
sparse_operand sparse_hold(sparse_call *call, sparse_operand held);
int sparse_end(sparse_call *call);

/* What can be checked without the device. */
void sparse_check_extents(sparse_call *call, const sparse_operand *given, const char *name);
void sparse_check_arrays(sparse_call *call, const sparse_operand *given, const char *name);
void sparse_check_apart(sparse_call *call, const sparse_operand *read, const sparse_operand *written);

/* The count of entries is optional, so this takes it from the last row pointer, and checks the matrix again. */
sparse_operand sparse_measure(sparse_call *call, sparse_operand given);

/* Each gives new arrays, or after a failure none. Only sparse_copy_measured needs its matrix measured. A conversion is
 * made on the host, to SELL-P, or with no `slice_rows` to CSR. */
sparse_operand sparse_allocate(sparse_call *call, sparse_operand shape);
sparse_operand sparse_fill(sparse_call *call, sparse_operand shape, croc_value value);
sparse_operand sparse_copy_measured(sparse_call *call, sparse_operand from, bool to_device);
sparse_operand sparse_copy(sparse_call *call, sparse_operand from, bool to_device);
sparse_operand sparse_convert(sparse_call *call, sparse_operand from, int32_t slice_rows, int32_t alignment);
void sparse_free(const sparse_call *call, sparse_operand *owned);

/* The operand itself if it is on the device, or else a copy that the call holds. */
sparse_operand sparse_stage(sparse_call *call, const sparse_operand *given);

/* Copies the values between operands of one shape, unless they are the same array. */
void sparse_assign(sparse_call *call, const sparse_operand *to, const sparse_operand *from);

/* Copies bytes to new memory on the device. NULL after a failure. */
void *sparse_upload(sparse_call *call, const void *from, size_t bytes);

/* The routines, on checked operands. For each column, y = alpha * A * x + beta * y, and the norm of b - A * x in A's
 * real type. */
void sparse_multiply(sparse_call *call, croc_value alpha, const sparse_operand *a, const sparse_operand *x,
                     croc_value beta, const sparse_operand *y);
void sparse_residuals(sparse_call *call, const sparse_operand *a, const sparse_operand *x, const sparse_operand *b,
                      void *norms);

/* Jacobi or ILU(0) of a square matrix, in memory of the face's, but for the levels, which are for `free`. After a
 * failure it has none. */
croc_preconditioner sparse_make_preconditioner(sparse_call *call, croc_preconditioning kind, const sparse_operand *a);
void sparse_precondition(sparse_call *call, const croc_preconditioner *m, croc_factors factors, const sparse_operand *b,
                         const sparse_operand *x);

#endif
