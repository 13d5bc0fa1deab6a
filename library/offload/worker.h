/* The thread that runs calls on the device, one at a time, while their callers wait.
 *
 * A program may leave a call from a signal handler, by siglongjmp or exit, or by cancelling its thread. The caller
 * holds no lock and is in no runtime then, and the worker drops the call before the program goes on. */
#ifndef CROC_OFFLOAD_WORKER_H
#define CROC_OFFLOAD_WORKER_H

#include "pipeline.h"

typedef struct {
    bool is_done;
    offload_progress progress; /* if it is not */
} offload_outcome;

/* Runs `task` on a copy of the call. No runtime works in the child of a process that has come here, so there it does
 * nothing. */
typedef offload_outcome offload_task(const croc_blas_call *call);
offload_outcome offload_delegate(offload_task *task, const croc_blas_call *call);

/* A task may touch the call's arrays only between these two. The first returns false if the caller has left. */
bool offload_begin_access(void);
void offload_end_access(void);

bool offload_is_abandoned(void);

#endif
