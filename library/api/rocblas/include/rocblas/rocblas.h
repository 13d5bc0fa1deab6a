/* The rocBLAS API, as crocBLAS provides it. Usable from C and C++, with or without HIP's headers. */
#ifndef ROCBLAS_H
#define ROCBLAS_H

#include "internal/rocblas-export.h"
#include "internal/rocblas-functions.h"
#include "internal/rocblas-types.h"
#include "internal/rocblas-version.h"

#endif
