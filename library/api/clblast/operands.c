#include "batches.h"
#include "job.h"

#include <stdlib.h>

static const struct {
    CLBlastStatusCode bad_buffer, bad_spacing, too_small;
} faults[] = {
    [FACE_A] = {CLBlastInvalidMatrixA, CLBlastInvalidLeadDimA, CLBlastInsufficientMemoryA},
    [FACE_B] = {CLBlastInvalidMatrixB, CLBlastInvalidLeadDimB, CLBlastInsufficientMemoryB},
    [FACE_C] = {CLBlastInvalidMatrixC, CLBlastInvalidLeadDimC, CLBlastInsufficientMemoryC},
    [FACE_X] = {CLBlastInvalidVectorX, CLBlastInvalidIncrementX, CLBlastInsufficientMemoryX},
    [FACE_Y] = {CLBlastInvalidVectorY, CLBlastInvalidIncrementY, CLBlastInsufficientMemoryY},
    [FACE_SCALAR] = {CLBlastInvalidVectorScalar, .too_small = CLBlastInsufficientMemoryScalar},
    [FACE_TEMP] = {CLBlastInvalidMemObject, .too_small = CLBlastInsufficientMemoryTemp},
};

uint64_t face_borrow(face_job *job, cl_mem buffer, face_blame blame, size_t bytes) {
    bool is_query = job->blas.traits & FACE_SIZE_QUERY;
    uint64_t address = CROC_WORKSPACE_ALIGNMENT; /* a query's buffers are aligned as real ones are */
    size_t size = INT64_MAX;
    if (!job->status && !is_query && !croc_opencl_size(&job->context->queue, buffer, &size)) {
        face_refuse(job, faults[blame].bad_buffer);
    }
    if (size < bytes) {
        face_refuse(job, faults[blame].too_small);
    }
    if (!job->status && !is_query) {
        job->status = face_status_of(croc_opencl_lend(buffer, &address));
        job->loans[job->loan_count] = address;
        job->loan_count += !job->status;
    }
    return address;
}

/* A copy on the device, which lasts as long as the job. */
static uint64_t upload(face_job *job, const void *data, size_t bytes) {
    if (job->status) {
        return 0;
    }
    croc_queue *queue = &job->context->queue;
    croc_scratch *scratch = &job->scratches[job->scratch_count++];
    croc_result result = croc_workspace_insist(queue, bytes, scratch);
    const croc_copy copy = {(void *)scratch->address, data, .width = bytes, .height = 1, .is_upload = true};
    job->status = face_status_of(result ? result : croc_queue_copy(queue, &copy));
    return scratch->address;
}

static size_t last_offset(face_job *job, croc_role role) {
    const face_buffer *buffer = &job->call->buffers[role];
    size_t count = (size_t)job->blas.batch_count;
    if (!(job->blas.traits & FACE_BATCHED)) {
        return croc_size_plus(buffer->offset, croc_size_times(count - 1, (size_t)job->blas.operands[role].stride));
    }
    face_refuse(job, buffer->offsets ? CLBlastSuccess : CLBlastInvalidValue);
    size_t last = 0;
    for (size_t i = 0; i < count && buffer->offsets && !job->status; i++) {
        last = buffer->offsets[i] > last ? buffer->offsets[i] : last;
    }
    return last;
}

/* Offsets at even distances are a stride. Others go to the device. */
static void place_batches(face_job *job, const size_t *offsets, croc_blas_operand *operand) {
    size_t count = (size_t)job->blas.batch_count, bytes = croc_types[operand->type].bytes;
    if (croc_blas_take_offsets(operand, offsets, count)) {
        return;
    }
    uint64_t *distances = calloc(count, sizeof *distances);
    if (!distances) {
        face_refuse(job, CLBlastOpenCLOutOfHostMemory);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        distances[i] = offsets[i] * bytes;
    }
    operand->offset_bytes = (int64_t)(uintptr_t)operand->pointer;
    operand->pointer = (const void *)upload(job, distances, count * sizeof *distances);
    operand->is_array = true;
    free(distances);
}

static bool gives_index(croc_blas_routine routine) {
    return routine == CROC_BLAS_IAMAX || routine == CROC_BLAS_IAMIN || routine == CROC_BLAS_IMAX ||
           routine == CROC_BLAS_IMIN;
}

void face_locate(face_job *job, croc_role role, face_blame blame, size_t length, size_t lines) {
    const face_buffer *buffer = &job->call->buffers[role];
    croc_blas_operand *operand = &job->blas.operands[role];
    operand->type = role == CROC_RESULT && gives_index(job->blas.routine) ? CROC_I32 : job->call->type;
    size_t bytes = croc_types[operand->type].bytes;
    size_t ld = lines > 1 ? (size_t)operand->ld : length; /* one that is not taken may be any number */
    size_t end = croc_size_plus(croc_size_plus(croc_size_times(lines - 1, ld), length), last_offset(job, role));
    operand->pointer = (const void *)face_borrow(job, buffer->memory, blame, croc_size_times(end, bytes));
    operand->offset_bytes = (int64_t)(buffer->offset * bytes);
    operand->ld = (int64_t)ld;
    operand->stride = job->blas.batch_count > 1 ? operand->stride : 0;
    if (!job->status && (job->blas.traits & FACE_BATCHED)) {
        place_batches(job, buffer->offsets, operand);
    }
}

static void place(face_job *job, croc_role role) {
    const croc_blas_shape shape = croc_blas_shape_of(&job->blas, role);
    size_t rows = (size_t)shape.rows, ld = (size_t)job->blas.operands[role].ld;
    if (shape.structure == CROC_NUMBERS) {
        face_locate(job, role, FACE_SCALAR, rows, 1);
    } else if (shape.structure == CROC_VECTOR) {
        face_blame blame = role == CROC_X ? FACE_X : FACE_Y; /* z has no statuses of its own */
        face_refuse(job, ld ? CLBlastSuccess : faults[blame].bad_spacing);
        face_locate(job, role, blame, 1, rows);
    } else if (shape.storage == CROC_PACKED_STORAGE) {
        face_locate(job, role, FACE_A, croc_size_times(rows, croc_size_plus(rows, 1)) / 2, 1);
    } else if (shape.structure) {
        face_blame blame = role == CROC_A ? FACE_A : role == CROC_B ? FACE_B : FACE_C;
        rows = shape.storage ? croc_size_plus(croc_size_plus((size_t)shape.below, (size_t)shape.above), 1) : rows;
        /* CLBlast lets the columns of a batched form's inputs overlap, which some programs use for sliding windows. */
        bool may_overlap = (job->blas.traits & FACE_BATCHED) && !shape.is_written;
        face_refuse(job, ld >= rows || may_overlap ? CLBlastSuccess : faults[blame].bad_spacing);
        face_locate(job, role, blame, rows, (size_t)shape.columns);
    }
}

/* A routine that lacks the scalar has 0. */
static croc_value first_of(const face_scalars *scalars, croc_type compute) {
    return scalars->values ? croc_value_at(scalars->values, scalars->type, compute) : (croc_value){.type = compute};
}

void face_place_operands(face_job *job) {
    static const croc_role order[] = {CROC_A, CROC_B, CROC_X, CROC_Y, CROC_C, CROC_D, CROC_RESULT};
    for (size_t i = 0; i < sizeof order / sizeof *order; i++) {
        place(job, order[i]);
    }
    job->blas.alpha = first_of(&job->call->alpha, job->blas.compute);
    job->blas.beta = first_of(&job->call->beta, job->blas.compute);
}

croc_result face_blas(face_job *job, const face_call *call) {
    croc_blas_call *blas = &job->blas;
    if (gives_index(blas->routine)) {
        face_refuse(job, (size_t)blas->n - 1 <= CL_UINT_MAX ? CLBlastSuccess : CLBlastInvalidDimension);
        blas->traits |= CROC_ZERO_BASED_INDEX;
    }
    face_place_operands(job);
    /* Their result has the room of a complex number, of which only the real part is set. */
    if (blas->routine == CROC_BLAS_NRM2 || blas->routine == CROC_BLAS_ASUM) {
        blas->result.type = croc_real_type(call->type);
    }
    if (blas->traits & FACE_BATCHED) {
        size_t bytes = croc_types[call->type].bytes;
        face_refuse(job, call->alpha.values ? CLBlastSuccess : CLBlastInvalidValue);
        uint64_t alphas = upload(job, call->alpha.values, (size_t)blas->batch_count * bytes);
        blas->alpha = (croc_value){{{alphas, bytes}}, call->type, .is_address = true};
    }
    return job->status ? CROC_OK : croc_blas_run(job->context, blas);
}
