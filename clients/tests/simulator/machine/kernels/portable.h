/* What the host's test and the kernels of portable.c agree on. */
#ifndef SIM_TEST_PORTABLE_H
#define SIM_TEST_PORTABLE_H

#include <stdint.h>

enum { PORTABLE_INPUTS = 4, PORTABLE_OUTPUTS = 128 };

typedef void portable_function(const uint64_t *inputs, uint64_t *outputs);

#endif
