/* The arguments of any routine, as its generated wrapper hands them to the family's core. */
#ifndef CROC_CLBLAST_CALL_H
#define CROC_CLBLAST_CALL_H

#include "blas_call.h"
#include "clblast_traits.h"
#include "opencl.h"

#include <clblast_c.h>

typedef struct {
    cl_mem memory;
    size_t offset;         /* in elements */
    const size_t *offsets; /* in its place under FACE_BATCHED */
} face_buffer;

typedef struct {
    const void *values; /* one, or under FACE_BATCHED one a problem */
    croc_type type;
} face_scalars;

typedef struct {
    size_t pixels, taps, padding, stride, dilation;
} face_axis;

typedef struct {
    croc_blas_call blas; /* without addresses, types and scalars. Its integers are size_t, converted */
    croc_type type;
    bool has_unknown_option;
    CLBlastKernelMode kernel_mode;
    face_axis down, across;
    face_scalars alpha, beta;
    face_buffer buffers[CROC_ROLE_COUNT];
    cl_mem temp_buffer;
    cl_command_queue *queue;
    cl_event *event;
    size_t *temp_buffer_size;
} face_call;

/* What a routine has no argument for: 1 for an extent or the batch count, and otherwise 0. */
extern const face_call face_blank_call;

/* Returns `given`, and notes if it is not from `first` to `last`. */
unsigned face_option(face_call *call, unsigned given, unsigned first, unsigned last);

typedef struct face_job face_job;

/* Takes a family's operands in the order in which CLBlast checks them, and runs it unless the job has a status. */
typedef croc_result face_core(face_job *job, const face_call *call);

/* Checks what all routines have in common, runs the core, and makes the event. */
CLBlastStatusCode face_dispatch(face_core *core, const face_call *call);

/* Clearing the cache writes, and so waits until no call is using a device. */
extern pthread_rwlock_t face_cache_lock;

/* Reads, and so clears, OpenCL's last error. */
CLBlastStatusCode face_status_of(croc_result result);

#endif
