/* A short check of the current device, for a report from someone who has hardware that the project lacks. */
#ifndef INFO_SELF_TEST_H
#define INFO_SELF_TEST_H

#include "bench.h"

/* `defaults` are the bench's settings when none is given. Returns whether every result was right. */
bool self_test(const bench_options *defaults);

#endif
