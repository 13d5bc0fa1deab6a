/* The kernels of the eigenproblems and the SVD. */
#include "merge_steps.h"
#include "reduction_steps.h"
#include "sweep_steps.h"
