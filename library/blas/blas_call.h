/* A call of any BLAS routine, in no face's types, and its one way to the kernels. A face checks its arguments, fills in
 * a croc_blas_call and runs it. */
#ifndef CROC_BLAS_CALL_H
#define CROC_BLAS_CALL_H

#include "run.h"
#include "skipped_zeros.h"
#include "traits.h"

/* With the call's traits, each stands for its Hermitian, band, packed and conjugating forms too. */
typedef enum {
    CROC_BLAS_AXPY,
    CROC_BLAS_SCAL,
    CROC_BLAS_COPY,
    CROC_BLAS_SWAP,
    CROC_BLAS_ROT,   /* by the cosine alpha and the sine beta */
    CROC_BLAS_ROTM,  /* by the parameters C */
    CROC_BLAS_ROTG,  /* on (a, b, c, s), which are A, B, C and D */
    CROC_BLAS_ROTMG, /* on (d1, d2, x1, y1, param), which are A, B, x, y and C */
    CROC_BLAS_DOT,
    CROC_BLAS_ASUM,
    CROC_BLAS_NRM2,
    CROC_BLAS_IAMAX,
    CROC_BLAS_IAMIN,
    CROC_BLAS_SUM, /* these four run on OpenCL alone */
    CROC_BLAS_IMAX,
    CROC_BLAS_IMIN,
    CROC_BLAS_HAD, /* the vector C = alpha * x .* y + beta * C */

    CROC_BLAS_GEMV,
    CROC_BLAS_SYMV,
    CROC_BLAS_TRMV,
    CROC_BLAS_TRSV,
    CROC_BLAS_GER,
    CROC_BLAS_SYR,
    CROC_BLAS_SYR2,

    CROC_BLAS_GEMM,
    CROC_BLAS_GEMM_TO_D,
    CROC_BLAS_GEMMT,
    CROC_BLAS_SYMM,
    CROC_BLAS_SYRK,
    CROC_BLAS_SYRKX,
    CROC_BLAS_SYR2K,
    CROC_BLAS_TRMM,
    CROC_BLAS_TRMM_TO_C,
    CROC_BLAS_TRSM,
    CROC_BLAS_TRTRI,
    CROC_BLAS_GEAM,
    CROC_BLAS_OMATCOPY,
    CROC_BLAS_DGMM,
    CROC_BLAS_MIN_PLUS,
    CROC_BLAS_PLUS_MIN,
    CROC_BLAS_ROUTINE_COUNT,
    CROC_BLAS_LEVEL_2 = CROC_BLAS_GEMV,
    CROC_BLAS_LEVEL_3 = CROC_BLAS_GEMM
} croc_blas_routine;

/* The values are CBLAS's, which rocBLAS, CLBlast and MAGMA have too. */
typedef enum { CROC_NO_ORDER, CROC_ROW_MAJOR = 101, CROC_COLUMN_MAJOR } croc_order;
typedef enum { CROC_NO_OPERATION, CROC_NO_TRANS = 111, CROC_TRANS, CROC_CONJ_TRANS } croc_operation;
typedef enum { CROC_NO_UPLO, CROC_UPLO_UPPER = 121, CROC_UPLO_LOWER } croc_uplo;
typedef enum { CROC_NO_DIAG, CROC_DIAG_NON_UNIT = 131, CROC_DIAG_UNIT } croc_diag;
typedef enum { CROC_NO_SIDE, CROC_SIDE_LEFT = 141, CROC_SIDE_RIGHT } croc_side;

typedef enum { CROC_A, CROC_B, CROC_C, CROC_D, CROC_X, CROC_Y, CROC_RESULT, CROC_ROLE_COUNT } croc_role;

typedef struct {
    const void *pointer;
    int64_t offset_bytes; /* from each problem's pointer to its lowest element */
    union {
        int64_t ld, inc; /* in elements, as is the stride */
    };
    int64_t stride;
    croc_type type;
    croc_operation operation;
    bool is_array;     /* of pointers, one a problem */
    bool is_conjugate; /* beyond what the operation says, as only the transpose of a row-major call needs */
} croc_blas_operand;

/* What a routine has no argument for is 0, but for batch_count, which is then 1. */
typedef struct {
    croc_blas_routine routine;
    unsigned traits;   /* bits of croc_trait */
    croc_type compute; /* of the scalars and the accumulator. dot accumulates as its result's type does */
    croc_order order;
    croc_side side;
    croc_uplo uplo;
    croc_diag diag;
    croc_zeros skipped_zeros; /* of a column-major GEMM that is a step of another routine */
    int64_t m, n, k, kl, ku, batch_count;
    croc_value alpha, beta; /* a real one has the bits of its complex equal */
    union {
        struct {
            croc_blas_operand a, b, c, d, x, y, result;
        };
        croc_blas_operand operands[CROC_ROLE_COUNT];
    };
} croc_blas_call;

typedef enum {
    CROC_ABSENT,
    CROC_NUMBERS, /* a few, side by side */
    CROC_VECTOR,
    CROC_GENERAL,
    CROC_TRIANGULAR,
    CROC_MIRRORED /* symmetric or Hermitian */
} croc_structure;

typedef enum { CROC_FULL_STORAGE, CROC_BAND_STORAGE, CROC_PACKED_STORAGE } croc_storage;

/* An operand as it lies in memory, taken by columns. Numbers and vectors have one column. */
typedef struct {
    croc_structure structure;
    croc_storage storage;
    bool is_written;
    int64_t rows, columns;
    int64_t below, above; /* the diagonals of a band */
} croc_blas_shape;

/* These take any call, checked or not: they do no arithmetic on its integers. */
croc_blas_shape croc_blas_shape_of(const croc_blas_call *call, croc_role role);

/* False where alpha or k is 0, so that the operands of the product are not read. */
bool croc_blas_multiplies(const croc_blas_call *call);
bool croc_blas_reads(const croc_blas_call *call, croc_role role);
bool croc_blas_has_beta(croc_blas_routine routine);

/* The zeros that a column-major call leaves out, where A stands for its triangle, on either side, or for the left
 * factor of a rank-k update. They are those that the reference BLAS skips, and in trmm always the triangle's. */
croc_zeros croc_blas_skipped_zeros(const croc_blas_call *call);

/* Makes a row-major call the column-major one on the transposes, and leaves any other alone. */
void croc_blas_make_column_major(croc_blas_call *call);

/* An operand of a checked, column-major call: its memory as a dense matrix, the matrix stored there, and op of that. */
croc_view croc_blas_memory(const croc_blas_operand *operand);
croc_matrix croc_blas_stored(const croc_blas_call *call, croc_role role);
croc_matrix croc_blas_matrix(const croc_blas_call *call, croc_role role);

/* The same for a vector, whose length the caller knows. */
croc_matrix croc_blas_vector(const croc_blas_operand *operand, int64_t length);

/* Moves each operand on by `count` problems. */
void croc_blas_skip_problems(croc_blas_call *call, int64_t count);

/* A scalar of `type` in the host's memory, for arithmetic in `compute`. */
croc_value croc_value_at(const void *pointer, croc_type type, croc_type compute);
croc_value croc_value_conjugated(croc_value value, croc_type compute);

/* Brings a value on the device to the host, and waits for the stream to do so. It stays where it is if it differs from
 * problem to problem, and while the stream is being captured. */
croc_result croc_value_fetch(const croc_queue *queue, croc_type compute, croc_value *value);

/* Queues a checked call that is not empty, and whose operands are on the current device. */
croc_result croc_blas_run(croc_context *context, const croc_blas_call *call);

/* The bytes of workspace that such a call takes, whatever its scalars. The queue must have taken none so far. */
croc_result croc_blas_measure(croc_context *context, const croc_blas_call *call, size_t *bytes);

/* The simplified problem that croc_blas_run multiplies for a column-major call of a GEMM routine. It is for a face that
 * has more to say about it, such as a rounding or the kernel to use. */
void croc_blas_lower_gemm(const croc_blas_call *call, croc_problem *problem);

#endif
