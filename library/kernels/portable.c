/* One module of portable kernels, for the accumulator type that the build defines. */
#include "gemm.h"
#include "matrix.h"
