/* From a call to the algorithm of its family. */
#include "blas_call.h"

#include "level1.h"
#include "level2.h"
#include "matrices.h"
#include "multiply.h"
#include "rank_k.h"
#include "symm_trmm.h"
#include "trsm.h"
#include "widen.h"

typedef croc_result lowering(croc_context *context, const croc_blas_call *call);

static croc_matrix conjugated_if(bool conjugates, croc_matrix matrix) {
    return conjugates ? croc_matrix_conjugated(matrix) : matrix;
}

static croc_result map(croc_context *context, const croc_blas_call *call) {
    static const croc_mapping mappings[] = {[CROC_BLAS_AXPY] = CROC_AXPY,
                                            [CROC_BLAS_SCAL] = CROC_SCAL,
                                            [CROC_BLAS_COPY] = CROC_COPY,
                                            [CROC_BLAS_SWAP] = CROC_SWAP,
                                            [CROC_BLAS_ROT] = CROC_ROT};
    const croc_matrix x = croc_blas_vector(&call->x, call->n);
    const croc_matrix y = call->routine == CROC_BLAS_SCAL ? x : croc_blas_vector(&call->y, call->n);
    return croc_map(context, mappings[call->routine], call->batch_count, call->alpha, call->beta, &x, &y);
}

static croc_result rotm(croc_context *context, const croc_blas_call *call) {
    const croc_matrix x = croc_blas_vector(&call->x, call->n);
    const croc_matrix y = croc_blas_vector(&call->y, call->n);
    const croc_view parameters = croc_blas_memory(&call->c);
    return croc_rotm(context, call->batch_count, &x, &y, &parameters, call->traits & CROC_HOST_NUMBERS);
}

static croc_result make_rotations(croc_context *context, const croc_blas_call *call) {
    bool is_modified = call->routine == CROC_BLAS_ROTMG;
    const croc_view numbers[] = {croc_blas_memory(&call->a), croc_blas_memory(&call->b),
                                 croc_blas_memory(is_modified ? &call->x : &call->c),
                                 croc_blas_memory(is_modified ? &call->y : &call->d), croc_blas_memory(&call->c)};
    return croc_make_rotations(context, call->batch_count, numbers, is_modified, call->traits & CROC_HOST_NUMBERS);
}

static croc_result reduce(croc_context *context, const croc_blas_call *call) {
    static const croc_reduction reductions[] = {[CROC_BLAS_DOT] = CROC_DOT,     [CROC_BLAS_ASUM] = CROC_ASUM,
                                                [CROC_BLAS_NRM2] = CROC_NRM2,   [CROC_BLAS_IAMAX] = CROC_IAMAX,
                                                [CROC_BLAS_IAMIN] = CROC_IAMIN, [CROC_BLAS_SUM] = CROC_SUM,
                                                [CROC_BLAS_IMAX] = CROC_IMAX,   [CROC_BLAS_IMIN] = CROC_IMIN};
    bool is_dot = call->routine == CROC_BLAS_DOT;
    croc_matrix x = croc_blas_vector(&call->x, call->n);
    x.view.is_conjugate = call->traits & CROC_CONJUGATE_CALL && croc_types[x.view.type].is_complex;
    const croc_matrix y = is_dot ? croc_blas_vector(&call->y, call->n) : x;
    const croc_blas_operand *result = &call->result;
    const croc_results results = {(void *)((uintptr_t)result->pointer + (uint64_t)result->offset_bytes), result->type,
                                  call->traits & CROC_64_BIT_INDEX ? sizeof(int64_t) : croc_types[result->type].bytes,
                                  call->traits & CROC_HOST_NUMBERS, call->traits & CROC_ZERO_BASED_INDEX};
    return croc_reduce(context, reductions[call->routine],
                       is_dot ? croc_types[result->type].accumulator : call->compute, call->batch_count, &x, &y,
                       &results);
}

static croc_result had(croc_context *context, const croc_blas_call *call) {
    const croc_matrix x = croc_blas_vector(&call->x, call->n);
    const croc_matrix y = croc_blas_vector(&call->y, call->n);
    const croc_matrix z = croc_blas_vector(&call->c, call->n);
    return croc_add_products(context, call->alpha, &x, &y, call->beta, &z);
}

static croc_result gemv(croc_context *context, const croc_blas_call *call) {
    const croc_matrix a = croc_blas_matrix(call, CROC_A);
    const croc_matrix x = croc_blas_vector(&call->x, a.columns);
    const croc_matrix y = croc_blas_vector(&call->y, a.rows);
    return croc_gemv(context, call->batch_count, call->alpha, &a, &x, call->beta, &y);
}

static croc_result trmv_trsv(croc_context *context, const croc_blas_call *call) {
    croc_matrix a = croc_blas_matrix(call, CROC_A);
    a.skips_zeros = call->a.operation <= CROC_NO_TRANS; /* as the reference does */
    const croc_matrix x = croc_blas_vector(&call->x, call->n);
    return (call->routine == CROC_BLAS_TRMV ? croc_trmv : croc_trsv)(context, call->batch_count, &a, &x);
}

static croc_result rank_update(croc_context *context, const croc_blas_call *call) {
    const croc_matrix a = croc_blas_stored(call, CROC_A);
    const croc_matrix x = croc_blas_matrix(call, CROC_X);
    const croc_matrix y = conjugated_if(call->traits & (CROC_CONJUGATE_CALL | CROC_HERMITIAN_CALL),
                                        call->routine == CROC_BLAS_SYR ? x : croc_blas_matrix(call, CROC_Y));
    return croc_rank_update(context, call->batch_count, call->alpha, &x, &y, &a, call->routine == CROC_BLAS_SYR2);
}

/* GEMM needs no extents or structure beside its views, and writing those in place spares every call several copies. */
static void read_view(const croc_blas_operand *operand, croc_view *view) {
    *view = croc_blas_memory(operand);
    if (operand->operation > CROC_NO_TRANS) {
        view->is_conjugate = operand->operation == CROC_CONJ_TRANS && croc_types[operand->type].is_complex;
        *view = croc_view_transposed(*view);
    }
}

void croc_blas_lower_gemm(const croc_blas_call *call, croc_problem *problem) {
    problem->m = call->uplo ? call->n : call->m;
    problem->n = call->n;
    problem->k = call->k;
    problem->batches = call->batch_count;
    read_view(&call->a, &problem->a);
    read_view(&call->b, &problem->b);
    read_view(&call->c, &problem->c);
    read_view(call->routine == CROC_BLAS_GEMM_TO_D ? &call->d : &call->c, &problem->d);
    problem->alpha = call->alpha;
    problem->beta = call->beta;
    problem->triangle = !call->uplo ? CROC_WHOLE : call->uplo == CROC_UPLO_LOWER ? CROC_LOWER : CROC_UPPER;
    problem->a_rounding = problem->a.type;
    problem->b_rounding = problem->b.type;
    problem->rounding_mode = CROC_TO_EVEN;
    problem->allows_xf32 = false;
    problem->allows_fast_sums = false;
    problem->blocks = NULL;
    problem->mx_modes = 0;
    problem->ending = NULL;
    problem->corner = (croc_corner){0};
    croc_multiply_skip_zeros(problem, call->skipped_zeros);
    croc_multiply_simplify(problem);
}

static croc_result gemm(croc_context *context, const croc_blas_call *call) {
    croc_problem problem;
    croc_blas_lower_gemm(call, &problem);
    return croc_multiply(context, &problem, (croc_choice){0});
}

/* A problem with A on the right is solved as its transpose. */
static croc_matrix from_left(const croc_blas_call *call, croc_role role) {
    const croc_matrix matrix = croc_blas_matrix(call, role);
    return call->side == CROC_SIDE_LEFT ? matrix : croc_matrix_transposed(matrix);
}

static croc_result symm_trmm(croc_context *context, const croc_blas_call *call) {
    const croc_product product = {call->batch_count,
                                  call->alpha,
                                  call->routine == CROC_BLAS_SYMM ? call->beta : (croc_value){.type = call->compute},
                                  call->compute,
                                  from_left(call, CROC_A),
                                  from_left(call, CROC_B),
                                  from_left(call, call->routine == CROC_BLAS_TRMM ? CROC_B : CROC_C),
                                  croc_blas_skipped_zeros(call)};
    return croc_symm_trmm(context, &product);
}

static croc_result trsm(croc_context *context, const croc_blas_call *call) {
    const croc_matrix a = from_left(call, CROC_A);
    const croc_matrix b = from_left(call, CROC_B);
    return croc_trsm(context, call->batch_count, call->alpha, &a, &b, croc_blas_skipped_zeros(call));
}

static croc_result trtri(croc_context *context, const croc_blas_call *call) {
    const croc_matrix a = croc_blas_stored(call, CROC_A);
    const croc_matrix inverse = croc_blas_stored(call, CROC_C);
    return croc_trtri(context, call->batch_count, &a, &inverse);
}

static croc_result rank_k(croc_context *context, const croc_blas_call *call) {
    const croc_matrix a = croc_blas_matrix(call, CROC_A);
    const croc_matrix b = call->routine == CROC_BLAS_SYRK ? a : croc_blas_matrix(call, CROC_B);
    const croc_product product = {call->batch_count,
                                  call->k ? call->alpha : (croc_value){.type = call->compute},
                                  call->beta,
                                  call->compute,
                                  a,
                                  croc_matrix_transposed(conjugated_if(call->traits & CROC_HERMITIAN_CALL, b)),
                                  croc_blas_stored(call, CROC_C),
                                  croc_blas_skipped_zeros(call)};
    return croc_types[a.view.type].accumulator == call->compute
               ? croc_rank_k(context, &product, call->routine == CROC_BLAS_SYR2K)
               : croc_rank_k_widened(context, &product);
}

static croc_result geam(croc_context *context, const croc_blas_call *call) {
    const croc_matrix a = croc_blas_matrix(call, CROC_A);
    const croc_matrix b = croc_blas_matrix(call, CROC_B);
    if (call->routine == CROC_BLAS_OMATCOPY) {
        return croc_assign(context, call->batch_count, call->alpha, &a, &b);
    }
    const croc_matrix c = croc_blas_stored(call, CROC_C);
    return croc_add(context, call->batch_count, call->alpha, &a, call->beta, &b, &c);
}

/* A vector's column stride is 0, so it repeats in every column. */
static croc_result dgmm(croc_context *context, const croc_blas_call *call) {
    const croc_matrix a = croc_blas_stored(call, CROC_A);
    const croc_matrix x = croc_matrix_block(from_left(call, CROC_X), 0, 0, call->m, call->n);
    const croc_matrix c = croc_blas_stored(call, CROC_C);
    return croc_hadamard(context, call->batch_count, &a, &x, &c);
}

static croc_result tropical(croc_context *context, const croc_blas_call *call) {
    const croc_matrix a = croc_blas_matrix(call, CROC_A);
    const croc_matrix b = croc_blas_matrix(call, CROC_B);
    const croc_matrix c = croc_blas_stored(call, CROC_C);
    const croc_matrix d = croc_blas_stored(call, CROC_D);
    croc_semiring semiring = call->routine == CROC_BLAS_MIN_PLUS ? CROC_MIN_PLUS : CROC_PLUS_MIN;
    return croc_tropical(context, semiring, call->alpha, &a, &b, call->beta, &c, &d);
}

static const struct {
    lowering *lower;
    bool widens; /* it runs on wide copies of 16-bit operands: its kernels take none, or it has two passes */
} routines[CROC_BLAS_ROUTINE_COUNT] = {
    [CROC_BLAS_AXPY] = {.lower = map},
    [CROC_BLAS_SCAL] = {.lower = map},
    [CROC_BLAS_COPY] = {.lower = map},
    [CROC_BLAS_SWAP] = {.lower = map},
    [CROC_BLAS_ROT] = {.lower = map},
    [CROC_BLAS_ROTM] = {.lower = rotm},
    [CROC_BLAS_ROTG] = {.lower = make_rotations},
    [CROC_BLAS_ROTMG] = {.lower = make_rotations},
    [CROC_BLAS_DOT] = {.lower = reduce},
    [CROC_BLAS_ASUM] = {.lower = reduce},
    [CROC_BLAS_NRM2] = {.lower = reduce},
    [CROC_BLAS_IAMAX] = {.lower = reduce},
    [CROC_BLAS_IAMIN] = {.lower = reduce},
    [CROC_BLAS_SUM] = {.lower = reduce},
    [CROC_BLAS_IMAX] = {.lower = reduce},
    [CROC_BLAS_IMIN] = {.lower = reduce},
    [CROC_BLAS_HAD] = {.lower = had},
    [CROC_BLAS_GEMV] = {.lower = gemv},
    [CROC_BLAS_SYMV] = {gemv, .widens = true},
    [CROC_BLAS_TRMV] = {trmv_trsv, .widens = true},
    [CROC_BLAS_TRSV] = {trmv_trsv, .widens = true},
    [CROC_BLAS_GER] = {rank_update, .widens = true},
    [CROC_BLAS_SYR] = {rank_update, .widens = true},
    [CROC_BLAS_SYR2] = {rank_update, .widens = true},
    [CROC_BLAS_GEMM] = {.lower = gemm},
    [CROC_BLAS_GEMM_TO_D] = {.lower = gemm},
    [CROC_BLAS_GEMMT] = {.lower = gemm},
    [CROC_BLAS_SYMM] = {symm_trmm, .widens = true},
    [CROC_BLAS_SYRK] = {.lower = rank_k},
    [CROC_BLAS_SYRKX] = {.lower = rank_k},
    [CROC_BLAS_SYR2K] = {rank_k, .widens = true},
    [CROC_BLAS_TRMM] = {symm_trmm, .widens = true},
    [CROC_BLAS_TRMM_TO_C] = {symm_trmm, .widens = true},
    [CROC_BLAS_TRSM] = {trsm, .widens = true},
    [CROC_BLAS_TRTRI] = {trtri, .widens = true},
    [CROC_BLAS_GEAM] = {.lower = geam},
    [CROC_BLAS_OMATCOPY] = {.lower = geam},
    [CROC_BLAS_DGMM] = {.lower = dgmm},
    [CROC_BLAS_MIN_PLUS] = {.lower = tropical},
    [CROC_BLAS_PLUS_MIN] = {.lower = tropical},
};

croc_result croc_blas_run(croc_context *context, const croc_blas_call *call) {
    if (call->order == CROC_ROW_MAJOR && call->routine >= CROC_BLAS_LEVEL_2) {
        croc_blas_call transposed = *call;
        croc_blas_make_column_major(&transposed);
        return croc_blas_run(context, &transposed);
    }
    bool widens = routines[call->routine].widens && call->a.type != call->compute;
    return widens ? croc_run_widened(context, call) : routines[call->routine].lower(context, call);
}

/* No scalar is 0 here, so that the size serves any. */
croc_result croc_blas_measure(croc_context *context, const croc_blas_call *call, size_t *bytes) {
    croc_blas_call general = *call;
    general.alpha = general.beta = croc_value_one(call->compute);
    context->queue.is_dry = true;
    croc_result result = croc_blas_run(context, &general);
    context->queue.is_dry = false;
    *bytes = context->queue.peak_bytes;
    return result;
}
