/* What every call does before and after its core. */
#include "job.h"

#include <string.h>

/* CLBlast passes OpenCL's codes on as they are. */
CLBlastStatusCode face_status_of(croc_result result) {
    cl_int error = croc_opencl_take_error();
    if (result == CROC_OK) {
        return CLBlastSuccess;
    }
    if (error) {
        return (CLBlastStatusCode)error;
    }
    return result == CROC_NO_MEMORY ? CLBlastTempBufferAllocFailure : CLBlastUnknownError;
}

void face_refuse(face_job *job, CLBlastStatusCode status) {
    job->status = job->status ? job->status : status;
}

const face_call face_blank_call = {.blas = {.m = 1, .n = 1, .k = 1, .batch_count = 1},
                                   .kernel_mode = CLBlastKernelModeCrossCorrelation};

unsigned face_option(face_call *call, unsigned given, unsigned first, unsigned last) {
    call->has_unknown_option |= given < first || given > last;
    return given;
}

static CLBlastStatusCode check(const face_call *call, const croc_device *device) {
    const croc_blas_call *blas = &call->blas;
    if (call->type == CROC_F16 && !device->has_f16) {
        return CLBlastNoHalfPrecision;
    }
    if ((call->type == CROC_F64 || call->type == CROC_C64) && !device->has_f64) {
        return CLBlastNoDoublePrecision;
    }
    if (call->has_unknown_option) {
        return CLBlastInvalidValue;
    }
    if (blas->batch_count <= 0) {
        return CLBlastInvalidBatchCount;
    }
    bool is_empty = blas->m == 0 || blas->n == 0 || (blas->k == 0 && !(blas->traits & CROC_BAND_CALL));
    return is_empty ? CLBlastInvalidDimension : CLBlastSuccess;
}

/* The API has no handle, so each thread remembers the plans for the device that it used last. */
static croc_context *open_context(croc_device *device, cl_command_queue commands) {
    static _Thread_local croc_context context;
    static _Thread_local uint64_t place;
    if (context.queue.device != device || place != device->place.id) {
        memset(&context, 0, sizeof context);
        place = device->place.id;
    }
    croc_queue_open(&context.queue, device);
    context.queue.stream = commands;
    return &context;
}

static void finish(face_job *job) {
    croc_queue *queue = &job->context->queue;
    while (job->scratch_count) {
        face_refuse(job, face_status_of(croc_workspace_return(queue, &job->scratches[--job->scratch_count])));
    }
    face_refuse(job, face_status_of(croc_opencl_mark(queue, job->status ? NULL : job->call->event)));
    while (job->loan_count) {
        croc_opencl_revoke(job->loans[--job->loan_count]);
    }
    croc_queue_close(queue);
}

static CLBlastStatusCode run(face_core *core, const face_call *call, croc_device *device) {
    face_job job = {call, open_context(device, *call->queue), .blas = call->blas};
    job.blas.compute = croc_types[call->type].accumulator;
    if (call->event) {
        croc_opencl_watch();
    }
    face_refuse(&job, face_status_of(core(&job, call)));
    finish(&job);
    return job.status;
}

CLBlastStatusCode face_dispatch(face_core *core, const face_call *call) {
    if (!call->queue || !*call->queue) {
        return CLBlastInvalidCommandQueue;
    }
    pthread_rwlock_rdlock(&face_cache_lock);
    croc_device *device = NULL;
    CLBlastStatusCode status = face_status_of(croc_opencl_device(*call->queue, &device));
    if (device) {
        status = check(call, device);
        status = status ? status : run(core, call, device);
        croc_opencl_let_go(device);
    }
    pthread_rwlock_unlock(&face_cache_lock);
    return status;
}
