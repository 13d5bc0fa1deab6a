/* One module of portable kernels, for the sum type that the build defines. */
#include "gemm.h"
#include "matrix.h"
