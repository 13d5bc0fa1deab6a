/* What every call does before and after its core. */
#include "job.h"
#include "matrices.h"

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

static bool has_known_options(const face_call *call) {
    const struct {
        unsigned given, first, last;
    } options[] = {
        {call->layout, CLBlastLayoutRowMajor, CLBlastLayoutColMajor},
        {call->a_transpose, CLBlastTransposeNo, CLBlastTransposeConjugate},
        {call->b_transpose, CLBlastTransposeNo, CLBlastTransposeConjugate},
        {call->triangle, CLBlastTriangleUpper, CLBlastTriangleLower},
        {call->diagonal, CLBlastDiagonalNonUnit, CLBlastDiagonalUnit},
        {call->side, CLBlastSideLeft, CLBlastSideRight},
        {call->kernel_mode, CLBlastKernelModeCrossCorrelation, CLBlastKernelModeConvolution},
    };
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        if (options[i].given < options[i].first || options[i].given > options[i].last) {
            return false;
        }
    }
    return true;
}

static CLBlastStatusCode check(const face_call *call, const croc_device *device) {
    if (call->type == CROC_F16 && !device->has_f16) {
        return CLBlastNoHalfPrecision;
    }
    if ((call->type == CROC_F64 || call->type == CROC_C64) && !device->has_f64) {
        return CLBlastNoDoublePrecision;
    }
    if (!has_known_options(call)) {
        return CLBlastInvalidValue;
    }
    if (call->batch_count == 0 || call->batch_count > INT64_MAX) {
        return CLBlastInvalidBatchCount;
    }
    bool is_empty = call->m == 0 || call->n == 0 || (call->k == 0 && !(call->traits & FACE_BAND));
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
    if (!job->status && job->output.rows) {
        job->status =
            face_status_of(croc_assign(job->context, 1, croc_value_one(job->sum), &job->widened_output, &job->output));
    }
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
    face_job job = {call, open_context(device, *call->queue), .sum = croc_types[call->type].sum,
                    .batches = (int64_t)call->batch_count};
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
