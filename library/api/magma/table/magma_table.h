/* MAGMA's API as data. */
#ifndef CROC_MAGMA_TABLE_H
#define CROC_MAGMA_TABLE_H

#include "table.h"

/* Each is a dense_trait. */
enum { CONJUGATES = CROC_CONJUGATE_CALL, WIDENS = CROC_FIRST_FACE_TRAIT, SCALES = CROC_FIRST_FACE_TRAIT << 1 };

/* A core is a dense_kind. A function without one gives a block size. */
extern const api_family magma_dense_families[];
extern const api_type magma_types[];

#endif
