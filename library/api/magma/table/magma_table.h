/* MAGMA's API as data. */
#ifndef CROC_MAGMA_TABLE_H
#define CROC_MAGMA_TABLE_H

#include "table.h"

/* A core is a croc_lapack_routine. A function without one gives a block size. */
extern const api_family magma_dense_families[];
extern const api_type magma_types[];

#endif
