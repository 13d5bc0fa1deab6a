/* Where ROCm kept this header before 5.2. */
#include "rocblas/rocblas.h"
