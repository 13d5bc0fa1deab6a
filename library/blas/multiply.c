#include "multiply.h"

#include <string.h>

void croc_multiply_simplify(croc_problem *problem) {
    croc_type accumulator = croc_types[problem->d.type].accumulator;
    if (problem->k == 0 || croc_value_is_zero(&problem->alpha, accumulator)) {
        problem->k = 0;
        problem->alpha = (croc_value){0};
    }
    if (!croc_reads_c(problem)) {
        problem->c = problem->d;
        problem->beta = (croc_value){0};
    }
}

void croc_multiply_skip_zeros(croc_problem *problem, croc_zeros zeros) {
    bool can_skip = problem->a.type == croc_types[problem->a.type].accumulator;
    problem->skips_zeros[0] = can_skip && zeros & CROC_ZEROS_OF_A;
    problem->skips_zeros[1] = can_skip && zeros & CROC_ZEROS_OF_B;
}

static bool changes_nothing(const croc_problem *problem) {
    return problem->m == 0 || problem->n == 0 || problem->batches == 0 ||
           (problem->k == 0 && croc_value_is_one(&problem->beta, croc_types[problem->d.type].accumulator) &&
            memcmp(&problem->c.at, &problem->d.at, sizeof problem->c.at) == 0);
}

croc_result croc_multiply(croc_context *context, const croc_problem *problem, croc_choice demanded) {
    return changes_nothing(problem) ? CROC_OK : croc_gemm_run(context, problem, demanded);
}

/* An operand that is not contiguous along k has each four successive k side by side, where a single one would be. */
static void take_every_fourth(int64_t *along_k, int64_t *across_k, bool is_interleaved) {
    *along_k *= CROC_PACK;
    *across_k *= is_interleaved ? CROC_PACK : 1;
}

/* The k that are alike modulo 4 form an ordinary strided product, and integer sums may come in any order. */
croc_result croc_multiply_packed(croc_context *context, croc_problem *problem, bool interleaves_a, bool interleaves_b) {
    if (problem->k == 0 || !(interleaves_a || interleaves_b)) {
        return croc_multiply(context, problem, (croc_choice){0});
    }
    problem->k /= CROC_PACK;
    take_every_fourth(&problem->a.at.column_stride, &problem->a.at.row_stride, interleaves_a);
    take_every_fourth(&problem->b.at.row_stride, &problem->b.at.column_stride, interleaves_b);
    croc_result result = CROC_OK;
    for (int phase = 0; phase < CROC_PACK && !result; phase++) {
        result = croc_multiply(context, problem, (croc_choice){0});
        problem->a.at.offset++;
        problem->b.at.offset++;
        problem->c = problem->d;
        problem->beta = croc_value_one(CROC_I32);
    }
    return result;
}
