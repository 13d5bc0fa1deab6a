/* How a problem's inputs reach the kernels with CROC_MICROSCALES. */
#ifndef CROC_MICROSCALING_H
#define CROC_MICROSCALING_H

#include "stages.h"

/* Fills in all that the stages say of A and B. Returns false, and changes nothing, if no such kernel applies. */
bool croc_choose_mx_factors(const croc_catalog *catalog, const croc_fused_problem *problem, const croc_queue *queue,
                            croc_stages *stages);

/* A packed input as a kernel reads it in place, where it passes for `factor`. */
croc_view croc_mx_view(const croc_input *input, croc_type factor);

/* Makes the stages use a copy of one input's scales at `address`, and returns how croc_expand makes that. */
croc_expand_args croc_move_mx_scales(const croc_fused_problem *problem, croc_stages *stages, size_t side,
                                     uint64_t address);

#endif
