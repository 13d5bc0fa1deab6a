/* The kernels of the dense solvers, whose other work is the BLAS's. */
#include "cholesky_panel.h"
#include "dense_auxiliary.h"
#include "lu_panel.h"
#include "qr_panel.h"
#include "varied_product.h"
