/* LU and Cholesky. */
#include "cholesky.h"
#include "kind.h"
#include "linear_system.h"
#include "lu.h"

static croc_system system_of(const dense_job *job) {
    int32_t trans = job->call->numbers[DENSE_TRANS];
    return (croc_system){job->batches,
                         job->operands[DENSE_A],
                         job->operands[DENSE_PIVOTS],
                         dense_triangle(job->call),
                         .is_transposed = trans == MagmaTrans || trans == MagmaConjTrans,
                         .is_conjugated = trans == MagmaConjTrans,
                         job->infos};
}

static croc_result factor(dense_job *job) {
    const croc_system system = system_of(job);
    return dense_settle(job, croc_system_factor(job->context, &system));
}

static croc_result solve(dense_job *job) {
    const croc_system system = system_of(job);
    return croc_system_solve(job->context, &system, &job->operands[DENSE_B]);
}

static croc_result factor_and_solve(dense_job *job) {
    croc_result result = factor(job);
    return result || job->info ? result : solve(job);
}

/* As MAGMA's own code has it, dipiv is inverted for a transposed system. */
static croc_result refine(dense_job *job) {
    const croc_system system = system_of(job);
    croc_result result = croc_iterative_refinement(job->context, &system, &job->operands[DENSE_B],
                                                   &job->operands[DENSE_C], job->call->iterations, &job->info);
    uint64_t permutation = (uintptr_t)job->call->permutation;
    return result || !permutation
               ? result
               : croc_pivots_to_permutation(job->context, &system.pivots, system.is_transposed, permutation);
}

static croc_result find_zero_pivot(dense_job *job) {
    return dense_settle(job, croc_find_zero_pivot(job->context, job->batches, &job->operands[DENSE_A], job->infos));
}

static croc_result invert_lu(dense_job *job) {
    const croc_matrix *operands = job->operands;
    croc_result result = find_zero_pivot(job);
    if (result || job->info) {
        return result;
    }
    result = croc_getri(job->context, job->batches, &operands[DENSE_A], &operands[DENSE_PIVOTS], &operands[DENSE_B]);
    bool is_in_place = job->call->routine->places[DENSE_B] == DENSE_ABSENT;
    return result || !is_in_place ? result : croc_lacpy(job->context, 1, &operands[DENSE_B], &operands[DENSE_A]);
}

static croc_result invert_cholesky(dense_job *job) {
    croc_result result = find_zero_pivot(job);
    return result || job->info ? result : croc_potri(job->context, &job->operands[DENSE_A], dense_triangle(job->call));
}

static croc_result invert_triangle(dense_job *job) {
    const croc_matrix triangle = croc_triangle_of(&job->operands[DENSE_A], dense_triangle(job->call),
                                                  job->call->numbers[DENSE_DIAG] == MagmaUnit);
    croc_result result = triangle.has_unit_diagonal ? CROC_OK : find_zero_pivot(job);
    return result || job->info ? result : croc_trtri_in_place(job->context, &triangle);
}

/* A pivot outside the matrix would make the device write outside it. */
static uint64_t find_bad_pivots(const dense_call *call) {
    const int32_t *pivots = call->routine->places[DENSE_PIVOTS] == DENSE_ON_HOST ? call->arrays[DENSE_PIVOTS] : NULL;
    int32_t order = call->numbers[DENSE_N];
    bool is_bad = false;
    for (int32_t i = 0; pivots && i < order; i++) {
        is_bad |= pivots[i] < 1 || pivots[i] > order;
    }
    return dense_flag(DENSE_ARRAY + DENSE_PIVOTS, is_bad);
}

#define SQUARE(access) [DENSE_A] = {DENSE_N, DENSE_N, access}
#define SIDES(role, access) [role] = {DENSE_N, DENSE_NRHS, access}
#define PIVOTS(access) [DENSE_PIVOTS] = {DENSE_N, DENSE_ONE, access}

const dense_kind dense_getrf = {factor, .shapes = {[DENSE_A] = {DENSE_M, DENSE_N, DENSE_UPDATES},
                                                   [DENSE_PIVOTS] = {DENSE_LEAST, DENSE_ONE, DENSE_WRITES},
                                                   DENSE_HAS_INFOS}};
const dense_kind dense_getrs = {
    solve, {SQUARE(DENSE_READS), SIDES(DENSE_B, DENSE_UPDATES), PIVOTS(DENSE_READS)}, .find_bad = find_bad_pivots};
const dense_kind dense_gesv = {factor_and_solve, .shapes = {SQUARE(DENSE_UPDATES), SIDES(DENSE_B, DENSE_UPDATES),
                                                            PIVOTS(DENSE_WRITES), DENSE_HAS_INFOS}};
const dense_kind dense_getri = {
    invert_lu,
    {SQUARE(DENSE_UPDATES), [DENSE_B] = {DENSE_N, DENSE_N, DENSE_WRITES}, PIVOTS(DENSE_READS), DENSE_HAS_INFOS},
    .find_bad = find_bad_pivots};
const dense_kind dense_potrf = {factor, .shapes = {SQUARE(DENSE_UPDATES), DENSE_HAS_INFOS}};
const dense_kind dense_potrs = {solve, .shapes = {SQUARE(DENSE_READS), SIDES(DENSE_B, DENSE_UPDATES)}};
const dense_kind dense_posv = {factor_and_solve,
                               .shapes = {SQUARE(DENSE_UPDATES), SIDES(DENSE_B, DENSE_UPDATES), DENSE_HAS_INFOS}};
const dense_kind dense_potri = {invert_cholesky, .shapes = {SQUARE(DENSE_UPDATES), DENSE_HAS_INFOS}};
const dense_kind dense_trtri = {invert_triangle, .shapes = {SQUARE(DENSE_UPDATES), DENSE_HAS_INFOS}};
const dense_kind dense_mixed_gesv = {refine,
                                     .shapes = {SQUARE(DENSE_UPDATES), SIDES(DENSE_B, DENSE_READS),
                                                SIDES(DENSE_C, DENSE_WRITES), PIVOTS(DENSE_WRITES), DENSE_HAS_INFOS}};
const dense_kind dense_mixed_posv = {refine, .shapes = {SQUARE(DENSE_UPDATES), SIDES(DENSE_B, DENSE_READS),
                                                        SIDES(DENSE_C, DENSE_WRITES), DENSE_HAS_INFOS}};
