/* The arguments of any routine, as its generated wrapper hands them to the family's core. */
#ifndef CROC_CLBLAST_CALL_H
#define CROC_CLBLAST_CALL_H

#include "opencl.h"
#include "traits.h"

#include <clblast_c.h>

/* Distances count elements. */
typedef struct {
    cl_mem buffer;
    size_t offset;
    const size_t *offsets; /* in its place under FACE_BATCHED */
    size_t step;           /* a leading dimension or an increment */
    size_t stride;
} face_operand;

typedef struct {
    size_t pixels, taps, padding, stride, dilation;
} face_axis;

/* What a routine lacks is 0, or the preset in generator/vocabulary.c, which also maps CLBlast's other names to these.
 */
typedef struct {
    croc_type type;
    unsigned traits; /* bits of face_trait */
    CLBlastLayout layout;
    CLBlastTranspose a_transpose, b_transpose;
    CLBlastTriangle triangle;
    CLBlastDiagonal diagonal;
    CLBlastSide side;
    CLBlastKernelMode kernel_mode;
    size_t m, n, k, kl, ku, batch_count;
    face_axis down, across;
    const void *alpha, *beta; /* arrays under FACE_BATCHED */
    face_operand a, b, c, x, y, z, temp;
    cl_command_queue *queue;
    cl_event *event;
    size_t *temp_buffer_size;
} face_call;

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
