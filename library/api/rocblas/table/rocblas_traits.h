/* How a family differs from the rest in what happens around its core. Those of the logs follow rocBLAS's own. */
#ifndef CROC_ROCBLAS_TRAITS_H
#define CROC_ROCBLAS_TRAITS_H

#include "traits.h"

enum {
    CROC_MIXED_CALL = CROC_FIRST_FACE_TRAIT,            /* the types of a Level 1 call are among its arguments */
    CROC_ANSWERS_QUERIES = CROC_FIRST_FACE_TRAIT << 1,  /* the core sees a size query's arguments, and answers it */
    CROC_STRIDES_SCALARS = CROC_FIRST_FACE_TRAIT << 2,  /* the handle's strides of alpha and beta apply to it */
    CROC_ONLY_ASKS = CROC_FIRST_FACE_TRAIT << 3,        /* it computes nothing, and so is neither logged nor checked */
    CROC_PROFILES_SCALARS = CROC_FIRST_FACE_TRAIT << 4, /* its profile has the scalars, after the types */
    CROC_ROTATES = CROC_FIRST_FACE_TRAIT << 5, /* alpha and beta are a cosine and a sine, logged as addresses */
    CROC_OVERWRITES_Y = CROC_FIRST_FACE_TRAIT << 6,
    CROC_TAKES_NUMBERS = CROC_FIRST_FACE_TRAIT << 7,   /* each operand is one or five, where the pointer mode says */
    CROC_LOGS_EACH_TYPE = CROC_FIRST_FACE_TRAIT << 8,  /* where others give one precision */
    CROC_LOGS_LDA_FIRST = CROC_FIRST_FACE_TRAIT << 9,  /* before the increments */
    CROC_LOGS_HOST_MODE = CROC_FIRST_FACE_TRAIT << 10, /* in device pointer mode: no bench line, no traced scalar */
    CROC_LOGGED_M = CROC_FIRST_FACE_TRAIT << 11,       /* in librocblas.so.0, whose rocBLAS calls its order m */
    CROC_UPLOADS = CROC_FIRST_FACE_TRAIT << 12,        /* a copy that does not is a download */
    CROC_WAITS = CROC_FIRST_FACE_TRAIT << 13
};

#endif
