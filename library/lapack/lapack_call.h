/* A call of a dense solver or one of its auxiliary routines, in no face's types, and its one way to the algorithms. It
 * is to this layer what blas_call.h is to the BLAS. */
#ifndef CROC_LAPACK_CALL_H
#define CROC_LAPACK_CALL_H

#include "blas_call.h"
#include "dense_args.h"
#include "grouped_args.h"

/* A variable-size batch has an array of each croc_group_size but D's, since D is C. */
enum { CROC_VBATCHED_COUNT = CROC_SIZE_LDD };

typedef enum {
    CROC_LAPACK_GETRF,
    CROC_LAPACK_GETRS,
    CROC_LAPACK_GESV,
    CROC_LAPACK_GETRI, /* to B, or with no B in place */
    CROC_LAPACK_POTRF,
    CROC_LAPACK_POTRS,
    CROC_LAPACK_POSV,
    CROC_LAPACK_POTRI,
    CROC_LAPACK_TRTRI,
    CROC_LAPACK_MIXED_GESV, /* in both, the solution is C */
    CROC_LAPACK_MIXED_POSV,

    CROC_LAPACK_GEQRF,
    CROC_LAPACK_GEQRS,
    CROC_LAPACK_GELS,
    CROC_LAPACK_UNMQR,
    CROC_LAPACK_UNGQR, /* whose tau must be on the host */
    CROC_LAPACK_HEEVD,
    CROC_LAPACK_GESVD, /* U is B, and V^H is C */

    CROC_LAPACK_LACPY,
    CROC_LAPACK_LASET, /* the diagonal to beta, and the rest to alpha */
    CROC_LAPACK_TRANSPOSE,
    CROC_LAPACK_TRANSPOSE_IN_PLACE,
    CROC_LAPACK_LANGE,
    CROC_LAPACK_LANHE,
    CROC_LAPACK_NARROW, /* in both, A is in the call's double precision, and B in single */
    CROC_LAPACK_WIDEN,
    CROC_LAPACK_LASWP,

    CROC_LAPACK_GEMM,
    CROC_LAPACK_GEMM_VBATCHED,
    CROC_LAPACK_TRSM,
    CROC_LAPACK_SET_POINTER, /* B gets the address of (row, column) in each A */
    CROC_LAPACK_ROUTINE_COUNT
} croc_lapack_routine;

typedef enum {
    CROC_LAPACK_A,
    CROC_LAPACK_B,
    CROC_LAPACK_C,
    CROC_LAPACK_PIVOTS,
    CROC_LAPACK_TAU,
    CROC_LAPACK_INFOS,
    CROC_LAPACK_ROLE_COUNT
} croc_lapack_role;

/* Where an array is. One that the caller does not have is made in workspace. */
typedef enum { CROC_NOWHERE, CROC_ON_HOST, CROC_ON_DEVICE, CROC_IN_POINTER_ARRAY } croc_lapack_place;

typedef struct {
    const void *pointer;
    croc_lapack_place place;
    int64_t ld;     /* or laswp's increment of its pivots. 0 where there are no gaps */
    int64_t stride; /* from batch to batch */
} croc_lapack_array;

typedef enum { CROC_NO_VECTORS, CROC_SOME_VECTORS, CROC_ALL_VECTORS, CROC_VECTORS_TO_A } croc_lapack_vectors;
typedef enum { CROC_LAPACK_MAX, CROC_LAPACK_ONE, CROC_LAPACK_INFINITY, CROC_LAPACK_FROBENIUS } croc_lapack_norm;

/* What a routine has no argument for is 0, but for batch_count, which is then 1. */
typedef struct {
    croc_lapack_routine routine;
    unsigned traits; /* CROC_CONJUGATE_CALL makes a transpose the adjoint */
    croc_type type;
    bool is_batch; /* its infos stay on the device, and it goes on whatever they are */
    bool waits;    /* as a call does in any case if it has an array on the host */
    croc_side side;
    croc_uplo uplo; /* none for the whole matrix */
    croc_diag diag;
    croc_operation trans, trans_b;
    croc_lapack_norm norm;
    croc_lapack_vectors left_vectors, right_vectors; /* eigenvectors count as left ones */
    int64_t m, n, k, nrhs, batch_count;
    int64_t row, column;

    /* laswp goes from `row` to this one, counting from 1. Its A is stored by rows, unless it has these strides. */
    int64_t last_row, row_stride, column_stride;
    croc_scalar alpha, beta;
    croc_lapack_array arrays[CROC_LAPACK_ROLE_COUNT];
    const int32_t *sizes[CROC_VBATCHED_COUNT]; /* on the device */
    void *values;                              /* eigenvalues or singular values, on the host */
    int32_t *iterations;

    /* If not null, these get on the device what croc_larft_blocks makes of geqrf's factors, and the permutation of a
     * mixed gesv's pivots, which is inverted for a transposed system. */
    void *blocks, *permutation;
} croc_lapack_call;

typedef struct {
    int64_t rows, columns;
    bool is_read, is_written;
} croc_lapack_shape;

/* These two take any call whose integers have 32 bits, checked or not. */
croc_lapack_shape croc_lapack_shape_of(const croc_lapack_call *call, croc_lapack_role role);

/* False for an array with no elements, and for an input of the BLAS that alpha = 0 makes needless. */
bool croc_lapack_touches(const croc_lapack_call *call, croc_lapack_role role);

/* Refuses a checked call that needs the host's LAPACK and cannot have it. */
croc_result croc_lapack_admit(const croc_lapack_call *call);

typedef struct {
    int32_t info; /* LAPACK's, from 0 up, unless the call is a batch */
    double norm;  /* of lange and lanhe */

    /* What only a variable-size batch's sizes show, which lie on the device: a bit for each croc_group_size and each
     * croc_lapack_role. If any is set, nothing has run. */
    unsigned bad_sizes, null_arrays;
} croc_lapack_outcome;

/* Puts the arrays on the current device, runs a checked call that is not empty, and brings its results back. */
croc_result croc_lapack_run(croc_context *context, const croc_lapack_call *call, croc_lapack_outcome *outcome);

#endif
