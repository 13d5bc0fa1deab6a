/* Whether a generated kernel can do a problem's whole epilogue. */
#ifndef CROC_FUSION_H
#define CROC_FUSION_H

#include "fused_args.h"

/* Gives that epilogue in the terms of a kernel with CROC_FUSES, for the transposed product if `is_transposed`. */
bool croc_fusion_of(const croc_fused_problem *problem, bool is_transposed, croc_fusion *fusion);

#endif
