/* From a call to the routines of library/blas. */
#ifndef CROC_OFFLOAD_LAUNCH_H
#define CROC_OFFLOAD_LAUNCH_H

#include "call.h"
#include "run.h"

/* Queues a checked, column-major call that changes something, and whose arrays are on the device. */
croc_result netlib_launch(croc_context *context, const netlib_call *call);

/* The same for rotg or rotmg, whose numbers may be on the host instead. */
croc_result netlib_make_rotation(croc_context *context, const netlib_call *call, bool is_on_host);

#endif
