/* A call whose operands all go to the device at once, in one copy each way. */
#ifndef CROC_NETLIB_WHOLE_H
#define CROC_NETLIB_WHOLE_H

#include "call.h"
#include "stage.h"

size_t netlib_whole_bytes(const netlib_call *call);

/* On failure the caller's memory is as it was. */
croc_result netlib_run_whole(netlib_stage *stage, const netlib_call *call);

#endif
