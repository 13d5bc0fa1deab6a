/* BLAS calls whose operands lie in the host's memory. */
#ifndef CROC_OFFLOAD_H
#define CROC_OFFLOAD_H

#include "tiling.h"

typedef enum {
    OFFLOAD_DECLINED, /* the call is still to be made, and the caller's memory is as it was */
    OFFLOAD_RAN_WHOLE,
    OFFLOAD_RAN_TILED,
    OFFLOAD_FINISHED_ON_HOST
} offload_ending;

/* Whether the device would be sooner than the host, by the settings, and round as the caller asks. */
bool offload_is_worthwhile(const croc_blas_call *call);

/* Runs a checked call of one problem that changes something, and waits. If the device fails once it has written a part
 * of the result, `on_host` gets the rest, as column-major calls. */
offload_ending offload_run(const croc_blas_call *call, offload_step_visitor *on_host);

#endif
