/* The way of every call: check, put the arrays on the device, run, and bring the results back. */
#include "kind.h"
#include "magma_auxiliary.h"
#include "queue.h"

croc_triangle dense_triangle(const dense_call *call) {
    int32_t uplo = call->numbers[dense_takes(call, DENSE_PART) ? DENSE_PART : DENSE_UPLO];
    return uplo == MagmaLower ? CROC_LOWER : uplo == MagmaUpper ? CROC_UPPER : CROC_WHOLE;
}

croc_matrix dense_operated(int32_t trans, croc_matrix matrix) {
    return trans == MagmaConjTrans ? croc_adjoint_of(&matrix)
           : trans == MagmaTrans   ? croc_matrix_transposed(matrix)
                                   : matrix;
}

croc_result dense_settle(dense_job *job, croc_result result) {
    return result || dense_takes(job->call, DENSE_BATCHES) ? result
                                                           : croc_read_info(job->context, job->infos, &job->info);
}

/* A vector has no leading dimension. */
static int64_t ld_of(const dense_call *call, int role, int64_t rows) {
    return dense_takes(call, DENSE_LD + role) ? call->numbers[DENSE_LD + role] : rows;
}

static croc_result place(dense_job *job, int role, croc_scratch *scratch) {
    const dense_call *call = job->call;
    const dense_shape *shape = &call->routine->kind->shapes[role];
    dense_place where = call->routine->places[role];
    croc_type type = role == DENSE_PIVOTS || role == DENSE_INFOS ? CROC_I32 : call->routine->type;
    int64_t rows = dense_extent_of(call, shape->rows);
    int64_t columns = dense_extent_of(call, shape->columns);
    int64_t ld = ld_of(call, role, rows);
    croc_matrix *matrix = &job->operands[role];
    if (where == DENSE_ON_DEVICE || where == DENSE_IN_ARRAY) {
        int64_t bytes = croc_types[type].bytes;
        const croc_operand at = {(uintptr_t)call->arrays[role], 0, bytes, ld * bytes,
                                 call->numbers[DENSE_STRIDE + role] * bytes};
        *matrix = croc_matrix_dense((croc_view){at, type, .is_array = where == DENSE_IN_ARRAY}, rows, columns);
        return CROC_OK;
    }
    croc_result result = croc_take_matrix(job->context, job->batches, type, rows, columns, matrix, scratch);
    bool uploads = where == DENSE_ON_HOST && shape->access & DENSE_READS;
    return result || !uploads ? result : croc_upload(job->context, call->arrays[role], ld, matrix);
}

static croc_result run(dense_job *job) {
    const dense_call *call = job->call;
    const dense_routine *routine = call->routine;
    croc_scratch scratches[DENSE_ROLE_COUNT] = {0};
    bool waits = !routine->takes_queue;
    croc_result result = CROC_OK;
    for (int role = DENSE_A; role < DENSE_ROLE_COUNT && !result; role++) {
        result = place(job, role, &scratches[role]);
        waits |= routine->places[role] == DENSE_ON_HOST;
    }
    job->infos = job->operands[DENSE_INFOS].view.at.base;
    result = result ? result : routine->kind->run(job);
    for (int role = DENSE_A; role < DENSE_ROLE_COUNT && !result; role++) {
        const croc_matrix *matrix = &job->operands[role];
        dense_access access = routine->kind->shapes[role].access;
        if (routine->places[role] == DENSE_ON_HOST && access & DENSE_WRITES) {
            result = croc_download(job->context, matrix, (void *)call->arrays[role], ld_of(call, role, matrix->rows));
        }
    }
    for (int role = DENSE_ROLE_COUNT - 1; role >= DENSE_A; role--) {
        result = croc_return_after(&job->context->queue, &scratches[role], result);
    }
    /* Even after a failure, since a queued copy may still use the caller's memory. */
    croc_result waited = waits ? croc_queue_wait(&job->context->queue) : CROC_OK;
    return result ? result : waited;
}

static int32_t serve_checked(dense_call *call) {
    bool is_empty = dense_is_empty(call);
    if (!is_empty && call->routine->kind->admit && call->routine->kind->admit(call)) {
        return MAGMA_ERR_NOT_SUPPORTED;
    }
    int64_t batches = dense_takes(call, DENSE_BATCHES) ? call->numbers[DENSE_BATCHES] : 1;
    uint64_t infos = (uintptr_t)call->arrays[DENSE_INFOS];
    if (dense_is_query(call) || batches == 0 || (is_empty && !infos)) {
        return 0;
    }
    magma_visit visit;
    magma_int_t status = magma_enter(call->queue, &visit);
    if (status) {
        return status;
    }
    dense_job job = {call, visit.context, .batches = batches};
    croc_result result = is_empty ? croc_clear_infos(job.context, job.batches, call->routine->type, infos) : run(&job);
    magma_leave(&visit);
    return result ? magma_status_of(result) : job.info;
}

int32_t dense_serve(dense_call *call) {
    if (call->iterations) {
        *call->iterations = 0;
    }
    int32_t info = dense_check(call);
    if (!info) {
        info = serve_checked(call);
    }
    if (info < 0) {
        magma_xerbla(call->routine->name, -info);
        call->norm = info;
    } else {
        dense_answer_lengths(call);
    }
    if (call->info) {
        *call->info = info;
    }
    return info;
}
