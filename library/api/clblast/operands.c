#include "job.h"

#include <clblast_half.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    CLBlastStatusCode bad_buffer, bad_step, too_small;
} faults[] = {
    [FACE_A] = {CLBlastInvalidMatrixA, CLBlastInvalidLeadDimA, CLBlastInsufficientMemoryA},
    [FACE_B] = {CLBlastInvalidMatrixB, CLBlastInvalidLeadDimB, CLBlastInsufficientMemoryB},
    [FACE_C] = {CLBlastInvalidMatrixC, CLBlastInvalidLeadDimC, CLBlastInsufficientMemoryC},
    [FACE_X] = {CLBlastInvalidVectorX, CLBlastInvalidIncrementX, CLBlastInsufficientMemoryX},
    [FACE_Y] = {CLBlastInvalidVectorY, CLBlastInvalidIncrementY, CLBlastInsufficientMemoryY},
    [FACE_SCALAR] = {CLBlastInvalidVectorScalar, .too_small = CLBlastInsufficientMemoryScalar},
    [FACE_TEMP] = {CLBlastInvalidMemObject, .too_small = CLBlastInsufficientMemoryTemp},
};

uint64_t face_borrow(face_job *job, cl_mem buffer, unsigned role, size_t bytes) {
    uint64_t address = CROC_WORKSPACE_ALIGNMENT; /* a query's buffers are aligned as real ones are */
    size_t size = INT64_MAX;
    if (!job->status && !job->is_query && !croc_opencl_size(&job->context->queue, buffer, &size)) {
        face_refuse(job, faults[role % FACE_WRITTEN].bad_buffer);
    }
    if (size < bytes) {
        face_refuse(job, faults[role % FACE_WRITTEN].too_small);
    }
    if (!job->status && !job->is_query) {
        job->status = face_status_of(croc_opencl_lend(buffer, &address));
        job->loans[job->loan_count] = address;
        job->loan_count += !job->status;
    }
    return address;
}

uint64_t face_upload(face_job *job, const void *data, size_t bytes) {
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

static size_t last_offset(face_job *job, const face_operand *operand) {
    size_t count = job->call->batch_count;
    if (!(job->call->traits & FACE_BATCHED)) {
        return face_plus(operand->offset, face_times(count - 1, operand->stride));
    }
    face_refuse(job, operand->offsets ? CLBlastSuccess : CLBlastInvalidValue);
    size_t last = 0;
    for (size_t i = 0; i < count && operand->offsets && !job->status; i++) {
        last = operand->offsets[i] > last ? operand->offsets[i] : last;
    }
    return last;
}

/* Offsets at even distances are a stride. Others go to the device. */
static void place_batches(face_job *job, const size_t *offsets, croc_view *view) {
    size_t count = job->call->batch_count, bytes = croc_types[view->type].bytes;
    size_t stride = count > 1 ? offsets[1] - offsets[0] : 0, even = 1;
    while (even < count && offsets[even] - offsets[even - 1] == stride) {
        even++;
    }
    if (even == count) {
        view->at.offset = (int64_t)(offsets[0] * bytes);
        view->at.batch_stride = (int64_t)(stride * bytes);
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
    view->at.offset = (int64_t)view->at.base;
    view->at.base = face_upload(job, distances, count * sizeof *distances);
    view->is_array = true;
    free(distances);
}

/* `lines` runs of `length` elements, a step apart, as the columns of a matrix. */
static croc_matrix lines_of(face_job *job, const face_operand *operand, unsigned role, croc_type type, size_t length,
                            size_t lines) {
    size_t bytes = croc_types[type].bytes;
    size_t step = lines > 1 ? operand->step : length; /* one that is not taken may be any number */
    size_t end = face_plus(face_plus(face_times(lines - 1, step), length), last_offset(job, operand));
    croc_view view = {{face_borrow(job, operand->buffer, role, face_times(end, bytes)),
                       (int64_t)(operand->offset * bytes), (int64_t)bytes, (int64_t)(step * bytes),
                       job->batches > 1 ? (int64_t)(operand->stride * bytes) : 0},
                      .type = type};
    if (!job->status && (job->call->traits & FACE_BATCHED)) {
        place_batches(job, operand->offsets, &view);
    }
    return croc_matrix_dense(view, (int64_t)length, (int64_t)lines);
}

/* CLBlast lets the columns of a batched form's inputs overlap, which some programs use for sliding windows. */
static croc_matrix columns_of(face_job *job, const face_operand *operand, unsigned role, size_t rows, size_t columns) {
    bool may_overlap = (job->call->traits & FACE_BATCHED) && !(role & FACE_WRITTEN);
    if (operand->step < rows && !may_overlap) {
        face_refuse(job, faults[role % FACE_WRITTEN].bad_step);
    }
    return lines_of(job, operand, role, job->call->type, rows, columns);
}

static croc_matrix widened(face_job *job, unsigned role, croc_matrix matrix) {
    if (job->status || job->call->type == job->sum || !(job->call->traits & FACE_WIDENS)) {
        return matrix;
    }
    croc_matrix wide;
    job->status = face_status_of(croc_widen(job->context, &matrix, &wide, &job->scratches[job->scratch_count++]));
    if (role & FACE_WRITTEN) {
        job->output = matrix;
        job->widened_output = wide;
    }
    return wide;
}

static croc_matrix band_of(face_job *job, const face_operand *operand, unsigned role, size_t rows, size_t columns,
                           size_t below, size_t above) {
    const croc_matrix storage =
        widened(job, role, columns_of(job, operand, role, face_plus(face_plus(below, above), 1), columns));
    return croc_matrix_band(croc_matrix_dense(storage.view, (int64_t)rows, (int64_t)columns), (int64_t)below,
                            (int64_t)above);
}

croc_view face_cells(face_job *job, const face_operand *operand, unsigned role, croc_type type, size_t count) {
    return lines_of(job, operand, role, type, count, 1).view;
}

croc_matrix face_vector(face_job *job, const face_operand *operand, unsigned role, size_t length) {
    if (operand->step == 0) {
        face_refuse(job, faults[role % FACE_WRITTEN].bad_step);
    }
    croc_matrix vector = croc_matrix_transposed(lines_of(job, operand, role, job->call->type, 1, length));
    vector.view.at.column_stride = 0;
    return widened(job, role, vector);
}

/* A matrix that is stored by rows is the transpose of what the same memory holds by columns. */
croc_matrix face_general(face_job *job, const face_operand *operand, unsigned role, size_t rows, size_t columns) {
    const face_call *call = job->call;
    bool by_rows = face_is_by_rows(call);
    size_t length = by_rows ? columns : rows, lines = by_rows ? rows : columns;
    const croc_matrix stored =
        call->traits & FACE_BAND
            ? band_of(job, operand, role, length, lines, by_rows ? call->ku : call->kl, by_rows ? call->kl : call->ku)
            : widened(job, role, columns_of(job, operand, role, length, lines));
    return by_rows ? croc_matrix_transposed(stored) : stored;
}

croc_matrix face_square(face_job *job, const face_operand *operand, unsigned role, size_t order) {
    const face_call *call = job->call;
    bool is_lower = (call->triangle == CLBlastTriangleLower) != face_is_by_rows(call);
    croc_triangle triangle = is_lower ? CROC_LOWER : CROC_UPPER;
    croc_matrix stored;
    if (call->traits & FACE_BAND) {
        stored = band_of(job, operand, role, order, order, is_lower ? call->k : 0, is_lower ? 0 : call->k);
    } else if (call->traits & FACE_PACKED) {
        size_t count = face_times(order, face_plus(order, 1)) / 2;
        stored = croc_matrix_dense(face_cells(job, operand, role, call->type, count), (int64_t)order, (int64_t)order);
        stored = widened(job, role, croc_matrix_packed(stored, triangle));
    } else {
        stored = widened(job, role, croc_matrix_triangle(columns_of(job, operand, role, order, order), triangle));
    }
    if (call->traits & (FACE_SYMMETRIC | FACE_HERMITIAN)) {
        stored.mirror = call->traits & FACE_HERMITIAN ? CROC_HERMITIAN : CROC_SYMMETRIC;
    }
    stored.has_unit_diagonal = call->diagonal == CLBlastDiagonalUnit;
    return face_is_by_rows(call) ? croc_matrix_transposed(stored) : stored;
}

croc_matrix face_operated(croc_matrix matrix, CLBlastTranspose transpose) {
    if (transpose == CLBlastTransposeNo) {
        return matrix;
    }
    return croc_matrix_transposed(transpose == CLBlastTransposeConjugate ? croc_matrix_conjugated(matrix) : matrix);
}

croc_matrix face_factor(face_job *job, const face_operand *operand, unsigned role, CLBlastTranspose transpose,
                        size_t rows, size_t columns) {
    bool is_plain = transpose == CLBlastTransposeNo;
    return face_operated(face_general(job, operand, role, is_plain ? rows : columns, is_plain ? columns : rows),
                         transpose);
}

static croc_value value_of(const face_job *job, const void *scalars, size_t batch, bool is_real) {
    croc_value value = {.type = job->sum};
    size_t bytes = croc_types[job->call->type].bytes / (is_real ? 2 : 1);
    if (scalars) {
        memcpy(&value.bits, (const char *)scalars + batch * bytes, bytes);
    }
    if (job->call->type == CROC_F16) {
        const float single = HalfToFloat((half)value.bits.words[0]);
        memcpy(&value.bits, &single, sizeof single);
    }
    return value;
}

croc_value face_alpha(const face_job *job, size_t batch) {
    return value_of(job, job->call->alpha, batch, job->call->traits & FACE_REAL_ALPHA);
}

croc_value face_beta(const face_job *job, size_t batch) {
    return value_of(job, job->call->beta, batch, job->call->traits & FACE_REAL_BETA);
}
