#include "multiply.h"

#include <string.h>

void croc_multiply_simplify(croc_problem *problem) {
    croc_type sum = croc_types[problem->d.type].sum;
    if (problem->k == 0 || croc_value_is_zero(&problem->alpha, sum)) {
        problem->k = 0;
        problem->alpha = (croc_value){0};
    }
    if (!croc_reads_c(problem)) {
        problem->c = problem->d;
        problem->beta = (croc_value){0};
    }
}

static bool changes_nothing(const croc_problem *problem) {
    return problem->m == 0 || problem->n == 0 || problem->batches == 0 ||
           (problem->k == 0 && croc_value_is_one(&problem->beta, croc_types[problem->d.type].sum) &&
            memcmp(&problem->c.at, &problem->d.at, sizeof problem->c.at) == 0);
}

croc_result croc_multiply(croc_context *context, const croc_problem *problem, croc_choice demanded) {
    return changes_nothing(problem) ? CROC_OK : croc_gemm_run(context, problem, demanded);
}
