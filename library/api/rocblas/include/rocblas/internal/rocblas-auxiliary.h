/* rocBLAS declares its auxiliary functions here. We declare all in one place. */
#include "rocblas-functions.h"
