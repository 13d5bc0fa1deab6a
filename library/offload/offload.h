/* BLAS calls whose operands lie in the host's memory. */
#ifndef CROC_OFFLOAD_H
#define CROC_OFFLOAD_H

#include "host_blas.h"
#include "tiling.h"

/* The host's function for a checked call, unless it has none, or the device would be sooner, by the settings, and round
 * as the caller asks. Where that holds for every call of the routine, it sets the symbol's shortcut. */
offload_function *offload_prefer_host(const croc_blas_call *call, offload_symbol *symbol);

/* Runs a checked call of one problem that changes something, and waits. If the device fails once it has written a part
 * of the result, `on_host` gets the rest, as column-major calls. Returns false if the call is still to be made, with
 * the caller's memory as it was. */
bool offload_run(const croc_blas_call *call, offload_step_visitor *on_host);

/* offload_host_insist, for such a call. All three count their calls for CROCBLAS_OFFLOAD_REPORT. */
offload_function *offload_fall_back(offload_symbol *symbol);

#endif
