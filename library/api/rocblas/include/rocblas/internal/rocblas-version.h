/* The rocBLAS release whose API these headers declare. */
#ifndef ROCBLAS_VERSION_H
#define ROCBLAS_VERSION_H

#define ROCBLAS_VERSION_MAJOR 5
#define ROCBLAS_VERSION_MINOR 2
#define ROCBLAS_VERSION_PATCH 0
#define ROCBLAS_VERSION_TWEAK crocblas
#define ROCBLAS_TENSILE_COMMIT_ID "", ""

#endif
