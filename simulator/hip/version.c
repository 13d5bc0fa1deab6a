/* Compiled once for each libamdhip64. */
#include "runtime.h"

const int hip_major = SIM_HIP_MAJOR;
