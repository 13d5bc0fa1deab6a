/* GEMM and trsm on batches, and the arrays of pointers that they take. */
#include "blas_call.h"
#include "gemm_vbatched.h"
#include "kind.h"

#include <stdlib.h>

static croc_blas_operand operand_of(const dense_call *call, dense_role role, int32_t trans) {
    return (croc_blas_operand){call->arrays[role],
                               .ld = call->numbers[DENSE_LD + role],
                               .stride = call->numbers[DENSE_STRIDE + role],
                               .type = call->routine->type,
                               .operation = (croc_operation)trans,
                               .is_array = call->routine->places[role] == DENSE_IN_ARRAY};
}

/* Only trsm has a side. */
static croc_result run_blas(dense_job *job) {
    const dense_call *call = job->call;
    const int32_t *numbers = call->numbers;
    croc_type type = call->routine->type;
    const croc_blas_call lowered = {.routine = dense_takes(call, DENSE_SIDE) ? CROC_BLAS_TRSM : CROC_BLAS_GEMM,
                                    .compute = type,
                                    .side = (croc_side)numbers[DENSE_SIDE],
                                    .uplo = (croc_uplo)numbers[DENSE_UPLO],
                                    .diag = (croc_diag)numbers[DENSE_DIAG],
                                    .m = numbers[DENSE_M],
                                    .n = numbers[DENSE_N],
                                    .k = numbers[DENSE_K],
                                    .batch_count = job->batches,
                                    .alpha = {call->alpha, .type = type},
                                    .beta = {call->beta, .type = type},
                                    .a = operand_of(call, DENSE_A, numbers[DENSE_TRANS]),
                                    .b = operand_of(call, DENSE_B, numbers[DENSE_TRANS_B]),
                                    .c = operand_of(call, DENSE_C, CROC_NO_OPERATION)};
    return croc_blas_run(job->context, &lowered);
}

static croc_product product_of(const dense_job *job) {
    const dense_call *call = job->call;
    croc_type type = call->routine->type;
    return (croc_product){job->batches,
                          {call->alpha, .type = type},
                          {call->beta, .type = type},
                          type,
                          dense_operated(call->numbers[DENSE_TRANS], job->operands[DENSE_A]),
                          dense_operated(call->numbers[DENSE_TRANS_B], job->operands[DENSE_B]),
                          job->operands[DENSE_C]};
}

/* As bits of dense_argument, for all the products. */
static uint64_t find_bad_sizes(const dense_job *job, const int32_t *sizes) {
    dense_call one = *job->call;
    uint64_t bad = 0;
    for (int64_t batch = 0; batch < job->batches; batch++) {
        for (int size = CROC_VBATCHED_M; size <= CROC_VBATCHED_K; size++) {
            one.numbers[DENSE_M + size] = sizes[size * job->batches + batch];
            bad |= dense_flag(DENSE_SIZES + size, one.numbers[DENSE_M + size] < 0);
        }
        for (int role = DENSE_A; role <= DENSE_C; role++) {
            int32_t ld = sizes[(CROC_VBATCHED_LDA + role) * job->batches + batch];
            int64_t rows = dense_extent_of(&one, one.routine->kind->shapes[role].rows);
            bad |= dense_flag(DENSE_SIZES + CROC_VBATCHED_LDA + role, ld < rows || ld < 0);
        }
    }
    return bad;
}

static croc_result multiply_vbatched(dense_job *job) {
    int32_t *sizes = calloc((size_t)job->batches * CROC_VBATCHED_COUNT, sizeof *sizes);
    if (!sizes) {
        return croc_fail(CROC_NO_MEMORY, "out of host memory.");
    }
    uint64_t addresses[CROC_VBATCHED_COUNT];
    croc_result result = CROC_OK;
    for (int size = 0; size < CROC_VBATCHED_COUNT && !result; size++) {
        addresses[size] = (uintptr_t)job->call->sizes[size];
        const croc_matrix array = croc_matrix_at(addresses[size], CROC_I32, job->batches, 1);
        result = croc_download(job->context, &array, sizes + size * job->batches, job->batches);
    }
    job->info = result ? 0 : -dense_first_position(job->call->routine, find_bad_sizes(job, sizes));
    const croc_product product = product_of(job);
    result = result || job->info ? result : croc_gemm_vbatched(job->context, &product, addresses, sizes);
    free(sizes);
    return result;
}

static croc_result point(dense_job *job) {
    croc_view strided = job->operands[DENSE_A].view;
    croc_view_advance(&strided, job->call->numbers[DENSE_ROW], job->call->numbers[DENSE_COLUMN], 0);
    return croc_make_pointers(job->context, job->batches, &strided, job->operands[DENSE_B].view.at.base);
}

static uint64_t find_bad_array(const dense_call *call) {
    return dense_flag(DENSE_ARRAY + DENSE_B, call->numbers[DENSE_BATCHES] > 0 && !call->arrays[DENSE_B]);
}

#define PRODUCT                                                                                                        \
    [DENSE_A] = {DENSE_A_ROWS, DENSE_A_COLUMNS, DENSE_READS},                                                          \
    [DENSE_B] = {DENSE_B_ROWS, DENSE_B_COLUMNS, DENSE_READS}, [DENSE_C] = {DENSE_M, DENSE_N, DENSE_UPDATES}

const dense_kind dense_gemm = {run_blas, .shapes = {PRODUCT}};
const dense_kind dense_gemm_vbatched = {multiply_vbatched, .shapes = {PRODUCT}};
const dense_kind dense_trsm = {run_blas, .shapes = {[DENSE_A] = {DENSE_ORDER, DENSE_ORDER, DENSE_READS},
                                                    [DENSE_B] = {DENSE_M, DENSE_N, DENSE_UPDATES}}};
const dense_kind dense_set_pointer = {point, .find_bad = find_bad_array};
