/* Whether a generated kernel can do a problem's whole epilogue. */
#ifndef CROC_FUSION_H
#define CROC_FUSION_H

#include "fused_args.h"

/* Gives that epilogue in the terms of a kernel with CROC_FUSES, for the transposed product if `is_transposed`. It
 * leaves out what the next function gives. */
bool croc_fusion_of(const croc_fused_problem *problem, bool is_transposed, croc_fusion *fusion);

/* Returns whether the kernel also needs CROC_QUANTIZES. */
bool croc_quantization_of(const croc_fused_problem *problem, croc_quantization *quantization);

#endif
