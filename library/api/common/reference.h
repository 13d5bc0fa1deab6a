/* What the reference BLAS does before it computes, for the faces that take its arguments in its order. */
#ifndef CROC_REFERENCE_H
#define CROC_REFERENCE_H

#include "blas_call.h"

/* The arguments that can be wrong. An operand's leading dimension or increment is REFERENCE_LD plus its role. */
typedef enum {
    REFERENCE_UNCHECKED,
    REFERENCE_SIDE,
    REFERENCE_UPLO,
    REFERENCE_TRANS,
    REFERENCE_TRANS_B,
    REFERENCE_DIAG,
    REFERENCE_M,
    REFERENCE_N,
    REFERENCE_K,
    REFERENCE_KL,
    REFERENCE_KU,
    REFERENCE_LD
} reference_argument;

enum { REFERENCE_MAX_ARGUMENTS = 14 };

typedef struct {
    croc_blas_routine routine;
    unsigned traits; /* bits of croc_trait */
    croc_type type;
    uint32_t checked;                           /* a bit for each reference_argument */
    uint8_t arguments[REFERENCE_MAX_ARGUMENTS]; /* each a reference_argument, in Fortran's order */
} reference_routine;

/* Copying this is faster than the string instruction with which compilers clear a call. */
extern const croc_blas_call reference_blank_call;

/* Makes a call of this routine, on one problem, that has yet to get its arguments. */
static inline void reference_begin(const reference_routine *routine, croc_blas_call *call) {
    *call = reference_blank_call;
    call->routine = routine->routine;
    call->traits = routine->traits;
    call->compute = call->alpha.type = call->beta.type = routine->type;
}

static inline bool reference_has_order(const croc_blas_call *call) {
    return call->order == CROC_ROW_MAJOR || call->order == CROC_COLUMN_MAJOR;
}

/* Both give the position of the first bad argument, from 1, or 0. The second tests the options too, and for a row-major
 * call gives the position in the column-major one on the transposes. */
int reference_bad_option(const reference_routine *routine, const croc_blas_call *call);
int reference_bad_argument(const reference_routine *routine, const croc_blas_call *call);

/* Where a row-major caller has what lies at `position` of the column-major call, and the other way round. */
int reference_transposed_position(const reference_routine *routine, int position);

/* Whether the call returns at once. A function's value is then 0. */
bool reference_changes_nothing(const reference_routine *routine, const croc_blas_call *call);

#endif
