/* A call in progress, and how its arguments become the operands of library/blas.
 *
 * The first fault becomes the job's status. After it these functions do nothing, and what they return is of no use. */
#ifndef CROC_CLBLAST_JOB_H
#define CROC_CLBLAST_JOB_H

#include "call.h"
#include "widen.h"

enum { FACE_MOST_OPERANDS = 5 };

struct face_job {
    const face_call *call;
    croc_context *context;
    CLBlastStatusCode status;
    croc_type sum;
    int64_t batches;
    bool is_query; /* there are no buffers */

    /* What face_dispatch gives back at the end. */
    uint64_t loans[FACE_MOST_OPERANDS];
    croc_scratch scratches[FACE_MOST_OPERANDS];
    size_t loan_count, scratch_count;
    croc_matrix output, widened_output; /* without rows, unless the output has a copy in single precision */
};

/* Says which statuses an operand's faults get. FACE_WRITTEN may be added. */
typedef enum { FACE_A, FACE_B, FACE_C, FACE_X, FACE_Y, FACE_SCALAR, FACE_TEMP, FACE_WRITTEN = 8 } face_role;

void face_refuse(face_job *job, CLBlastStatusCode status);

/* The address of a buffer that must have `bytes`. */
uint64_t face_borrow(face_job *job, cl_mem buffer, unsigned role, size_t bytes);

/* Each is the matrix that the caller means, whatever the layout. The traits say if it is a band or packed, and if the
 * square is mirrored. */
croc_matrix face_vector(face_job *job, const face_operand *operand, unsigned role, size_t length);
croc_matrix face_general(face_job *job, const face_operand *operand, unsigned role, size_t rows, size_t columns);
croc_matrix face_square(face_job *job, const face_operand *operand, unsigned role, size_t order);

/* op(operand), which has this shape. */
croc_matrix face_factor(face_job *job, const face_operand *operand, unsigned role, CLBlastTranspose transpose,
                        size_t rows, size_t columns);

/* Neighbouring elements of any type. */
croc_view face_cells(face_job *job, const face_operand *operand, unsigned role, croc_type type, size_t count);

croc_matrix face_operated(croc_matrix matrix, CLBlastTranspose transpose);

/* A scalar of the call's type, or its real part's. A routine that lacks it has 0. */
croc_value face_alpha(const face_job *job, size_t batch);
croc_value face_beta(const face_job *job, size_t batch);

/* A copy on the device, which lasts as long as the job. */
uint64_t face_upload(face_job *job, const void *data, size_t bytes);

static inline bool face_is_by_rows(const face_call *call) {
    return call->layout == CLBlastLayoutRowMajor;
}

/* These two stop at SIZE_MAX, which no buffer has. */
static inline size_t face_plus(size_t a, size_t b) {
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

static inline size_t face_times(size_t a, size_t b) {
    size_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

face_core face_rotg, face_rotmg, face_rot, face_rotm, face_swap, face_scal, face_copy, face_axpy, face_had, face_dot,
    face_nrm2, face_asum, face_sum, face_amax, face_amin, face_max, face_min;
face_core face_gemv, face_symv, face_trmv, face_trsv, face_ger, face_syr, face_syr2;
face_core face_gemm, face_gemm_strided, face_gemm_temp_size;
face_core face_symm, face_syrk, face_syr2k, face_trmm, face_trsm, face_omatcopy;
face_core face_im2col, face_col2im, face_convgemm;

#endif
