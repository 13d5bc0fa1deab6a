/* A call in progress, and how its arguments become the operands of library/blas.
 *
 * The first fault becomes the job's status. After it these functions do nothing, and what they return is of no use. */
#ifndef CROC_CLBLAST_JOB_H
#define CROC_CLBLAST_JOB_H

#include "call.h"
#include "saturating.h"

enum { FACE_MOST_OPERANDS = 5 };

struct face_job {
    const face_call *call;
    croc_context *context;
    CLBlastStatusCode status;
    croc_blas_call blas; /* the call's, as far as it has been completed */

    /* What face_dispatch gives back at the end. */
    uint64_t loans[FACE_MOST_OPERANDS];
    croc_scratch scratches[FACE_MOST_OPERANDS];
    size_t loan_count, scratch_count;
};

/* Says which statuses an operand's faults get. */
typedef enum { FACE_A, FACE_B, FACE_C, FACE_X, FACE_Y, FACE_SCALAR, FACE_TEMP } face_blame;

void face_refuse(face_job *job, CLBlastStatusCode status);

/* The address of a buffer that must have `bytes`. */
uint64_t face_borrow(face_job *job, cl_mem buffer, face_blame blame, size_t bytes);

/* Gives an operand its address and type, if its buffer holds `lines` runs of `length` elements, its ld apart. */
void face_locate(face_job *job, croc_role role, face_blame blame, size_t length, size_t lines);

/* Checks and locates each operand of a BLAS routine, in CLBlast's order, and reads the first scalars. */
void face_place_operands(face_job *job);

face_core face_blas, face_gemm, face_im2col, face_col2im, face_convgemm;

#endif
