/* Kernels on a matrix and vectors. blas/matrix_vector.h says what they compute. */
#include "level2/chain.h"
#include "level2/product.h"
#include "level2/substitution.h"
#include "level2/update.h"
