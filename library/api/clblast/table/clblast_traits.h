/* What sets some of CLBlast's routines apart, beside the traits of the BLAS. */
#ifndef CROC_CLBLAST_TRAITS_H
#define CROC_CLBLAST_TRAITS_H

#include "traits.h"

enum {
    FACE_BATCHED = CROC_FIRST_FACE_TRAIT, /* each problem has its own offsets and scalars */
    FACE_STRIDED = CROC_FIRST_FACE_TRAIT << 1,
    FACE_SIZE_QUERY = CROC_FIRST_FACE_TRAIT << 2 /* there are no buffers */
};

#endif
