/* GEMM and trsm on batches, and the arrays of pointers that they take. */
#include "gemm_vbatched.h"
#include "kind.h"
#include "trsm.h"

#include <stdlib.h>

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

static croc_result multiply(dense_job *job) {
    const croc_product product = product_of(job);
    return croc_dense_product(job->context, &product, CROC_WHOLE);
}

/* As bits of dense_argument, for all the products. */
static uint64_t find_bad_sizes(const dense_job *job, const int32_t *sizes) {
    dense_call one = *job->call;
    uint64_t bad = 0;
    for (int64_t batch = 0; batch < job->batches; batch++) {
        for (int size = CROC_VARIED_M; size <= CROC_VARIED_K; size++) {
            one.numbers[DENSE_M + size] = sizes[size * job->batches + batch];
            bad |= dense_flag(DENSE_SIZES + size, one.numbers[DENSE_M + size] < 0);
        }
        for (int role = DENSE_A; role <= DENSE_C; role++) {
            int32_t step = sizes[(CROC_VARIED_A_STEP + role) * job->batches + batch];
            int64_t rows = dense_extent_of(&one, one.routine->kind->shapes[role].rows);
            bad |= dense_flag(DENSE_SIZES + CROC_VARIED_A_STEP + role, step < rows || step < 0);
        }
    }
    return bad;
}

static croc_result multiply_varied(dense_job *job) {
    int32_t *sizes = calloc((size_t)job->batches * CROC_VARIED_COUNT, sizeof *sizes);
    if (!sizes) {
        return croc_fail(CROC_NO_MEMORY, "out of host memory.");
    }
    uint64_t addresses[CROC_VARIED_COUNT];
    croc_result result = CROC_OK;
    for (int size = 0; size < CROC_VARIED_COUNT && !result; size++) {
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

/* A problem with A on the right is solved as its transpose. */
static croc_result solve(dense_job *job) {
    const dense_call *call = job->call;
    int32_t turn = call->numbers[DENSE_SIDE] == MagmaLeft ? MagmaNoTrans : MagmaTrans;
    const croc_matrix triangle =
        croc_triangle_of(&job->operands[DENSE_A], dense_triangle(call), call->numbers[DENSE_DIAG] == MagmaUnit);
    const croc_matrix a = dense_operated(turn, dense_operated(call->numbers[DENSE_TRANS], triangle));
    const croc_matrix b = dense_operated(turn, job->operands[DENSE_B]);
    return croc_trsm(job->context, job->batches, (croc_value){call->alpha, .type = b.view.type}, &a, &b);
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

const dense_kind dense_gemm = {multiply, .shapes = {PRODUCT}};
const dense_kind dense_varied_gemm = {multiply_varied, .shapes = {PRODUCT}};
const dense_kind dense_trsm = {solve, .shapes = {[DENSE_A] = {DENSE_ORDER, DENSE_ORDER, DENSE_READS},
                                                 [DENSE_B] = {DENSE_M, DENSE_N, DENSE_UPDATES}}};
const dense_kind dense_set_pointer = {point, .find_bad = find_bad_array};
