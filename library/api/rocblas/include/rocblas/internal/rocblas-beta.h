/* rocBLAS declares its beta functions here. We declare all in one place. */
#include "rocblas-functions.h"
