/* CLBlast's API as data. */
#ifndef CROC_CLBLAST_TABLE_H
#define CROC_CLBLAST_TABLE_H

#include "clblast_traits.h"
#include "table.h"

/* A core is a croc_blas_routine, or for a convolution a face_core. */
extern const api_family clblast_families[];

/* Functions of the C++ API alone. A core lists the kernels whose parameters it gives. */
extern const api_family clblast_tuners[];

#endif
