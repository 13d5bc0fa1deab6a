/* The kernels of the eigenproblems and the SVD. */
#include "givens_sweeps.h"
#include "latrd_labrd.h"
#include "stedc_merge.h"
