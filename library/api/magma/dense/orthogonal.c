/* QR, eigenvalues and the SVD. */
#include "host_lapack.h"
#include "kind.h"
#include "least_squares.h"
#include "qr.h"
#include "spectral.h"

static croc_result describe_blocks(const dense_job *job) {
    const croc_matrix *tau = &job->operands[DENSE_TAU];
    const croc_matrix both =
        croc_matrix_at((uintptr_t)job->call->blocks, tau->view.type, CROC_PANEL_COLUMNS, 2 * tau->rows);
    const croc_qr_blocks blocks = {job->operands[DENSE_A], *tau, croc_matrix_block(both, 0, 0, both.rows, tau->rows),
                                   croc_matrix_block(both, 0, tau->rows, both.rows, tau->rows)};
    return croc_larft_blocks(job->context, &blocks);
}

static croc_result factor(dense_job *job) {
    croc_result result = croc_geqrf(job->context, job->batches, &job->operands[DENSE_A], &job->operands[DENSE_TAU]);
    result = result || !job->call->blocks ? result : describe_blocks(job);
    bool has_infos = dense_takes(job->call, DENSE_ARRAY + DENSE_INFOS);
    return result || !has_infos ? result
                                : croc_clear_infos(job->context, job->batches, job->call->routine->type, job->infos);
}

static croc_least_squares problem_of(const dense_job *job) {
    return (croc_least_squares){job->operands[DENSE_A], job->operands[DENSE_TAU], job->operands[DENSE_B], job->infos};
}

static croc_result solve(dense_job *job) {
    const croc_least_squares problem = problem_of(job);
    return croc_geqrs(job->context, &problem, &job->info);
}

static croc_result factor_and_solve(dense_job *job) {
    const croc_least_squares problem = problem_of(job);
    return croc_gels(job->context, &problem, &job->info);
}

static croc_result multiply(dense_job *job) {
    const croc_matrix *v = &job->operands[DENSE_A], *tau = &job->operands[DENSE_TAU], *c = &job->operands[DENSE_C];
    bool is_adjoint = job->call->numbers[DENSE_TRANS] != MagmaNoTrans;
    return job->call->numbers[DENSE_SIDE] == MagmaLeft ? croc_unmqr(job->context, 1, v, tau, is_adjoint, c)
                                                       : croc_unmqr_right(job->context, v, tau, is_adjoint, c);
}

static croc_result form(dense_job *job) {
    return croc_ungqr(job->context, &job->operands[DENSE_A], &job->operands[DENSE_TAU], job->call->arrays[DENSE_TAU]);
}

static croc_result find_eigenvalues(dense_job *job) {
    const dense_call *call = job->call;
    return croc_heevd(job->context, &job->operands[DENSE_A], dense_triangle(call), call->numbers[DENSE_JOB] == MagmaVec,
                      call->values, &job->info);
}

static croc_result find_singular_values(dense_job *job) {
    const dense_call *call = job->call;
    const croc_matrix *u = call->numbers[DENSE_JOB_U] == MagmaOverwriteVec ? NULL : &job->operands[DENSE_B];
    const croc_matrix *vt = call->numbers[DENSE_JOB_VT] == MagmaOverwriteVec ? NULL : &job->operands[DENSE_C];
    return croc_gesvd(job->context, &job->operands[DENSE_A], u, vt, call->values, &job->info);
}

static uint64_t find_bad_tall(const dense_call *call) {
    const int32_t *numbers = call->numbers;
    return dense_flag(DENSE_TRANS, numbers[DENSE_TRANS] != MagmaNoTrans) |
           dense_flag(DENSE_N, numbers[DENSE_N] > numbers[DENSE_M]) |
           dense_flag(DENSE_K, numbers[DENSE_K] > numbers[DENSE_N]);
}

static uint64_t find_bad_product(const dense_call *call) {
    return dense_flag(DENSE_TRANS,
                      call->numbers[DENSE_TRANS] == MagmaTrans && croc_types[call->routine->type].is_complex) |
           dense_flag(DENSE_K, call->numbers[DENSE_K] > dense_extent_of(call, DENSE_ORDER));
}

static uint64_t find_bad_jobs(const dense_call *call) {
    const int32_t *numbers = call->numbers;
    return dense_flag(DENSE_JOB_VT,
                      numbers[DENSE_JOB_U] == MagmaOverwriteVec && numbers[DENSE_JOB_VT] == MagmaOverwriteVec);
}

static croc_result admit_svd(const dense_call *call) {
    return croc_lapack_prepare(CROC_BDSQR, dense_extent_of(call, DENSE_LEAST));
}

#define GENERAL(access) [DENSE_A] = {DENSE_M, DENSE_N, access}
#define SIDES [DENSE_B] = {DENSE_M, DENSE_NRHS, DENSE_UPDATES}
#define TAU(count, access) [DENSE_TAU] = {count, DENSE_ONE, access}

const dense_kind dense_geqrf = {factor,
                                .shapes = {GENERAL(DENSE_UPDATES), TAU(DENSE_LEAST, DENSE_WRITES), DENSE_HAS_INFOS},
                                .work_lengths = dense_geqrf_lengths};
const dense_kind dense_geqrs = {solve,
                                {GENERAL(DENSE_READS), SIDES, TAU(DENSE_N, DENSE_READS), DENSE_HAS_INFOS},
                                .find_bad = find_bad_tall,
                                .work_lengths = dense_gels_lengths};
const dense_kind dense_gels = {factor_and_solve,
                               {GENERAL(DENSE_UPDATES), SIDES, TAU(DENSE_N, DENSE_WRITES), DENSE_HAS_INFOS},
                               .find_bad = find_bad_tall,
                               .work_lengths = dense_gels_lengths};
const dense_kind dense_unmqr = {multiply,
                                {[DENSE_A] = {DENSE_ORDER, DENSE_K, DENSE_READS},
                                 [DENSE_C] = {DENSE_M, DENSE_N, DENSE_UPDATES},
                                 TAU(DENSE_K, DENSE_READS)},
                                .find_bad = find_bad_product,
                                .work_lengths = dense_unmqr_lengths};
const dense_kind dense_ungqr = {form, {GENERAL(DENSE_UPDATES), TAU(DENSE_K, DENSE_READS)}, .find_bad = find_bad_tall};
const dense_kind dense_heevd = {find_eigenvalues, .shapes = {[DENSE_A] = {DENSE_N, DENSE_N, DENSE_UPDATES}},
                                .work_lengths = dense_heevd_lengths};
const dense_kind dense_gesvd = {find_singular_values,
                                {GENERAL(DENSE_UPDATES), [DENSE_B] = {DENSE_U_ROWS, DENSE_U_COLUMNS, DENSE_WRITES},
                                 [DENSE_C] = {DENSE_VT_ROWS, DENSE_VT_COLUMNS, DENSE_WRITES}},
                                .find_bad = find_bad_jobs,
                                admit_svd,
                                dense_gesvd_lengths};
