/* Random small GEMMs, each on a random one of the library's solutions for it, compared with the system's BLAS. */
#define ROCBLAS_BETA_FEATURES_API
#include "driver.h"

#include "gpu.h"
#include "support.h"
#include "trial.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LAYOUTS = 4, LARGEST_SIDE = 200, LARGEST_DEPTH = 160, ALIGNED = 8 };

static bool matches_any(const char *patterns, size_t length, const char *name) {
    for (size_t start = 0; start < length;) {
        char pattern[256];
        size_t bytes = strcspn(patterns + start, ":-");
        snprintf(pattern, sizeof pattern, "%.*s", (int)bytes, patterns + start);
        if (fnmatch(pattern, name, 0) == 0) {
            return true;
        }
        start += bytes + 1;
    }
    return false;
}

bool filter_passes(const char *filter, const char *name) {
    size_t wanted = strcspn(filter, "-");
    const char *unwanted = filter + wanted + (filter[wanted] == '-');
    return (wanted == 0 || matches_any(filter, wanted, name)) && !matches_any(unwanted, strlen(unwanted), name);
}

/* Half the problems are aligned, since many of the fastest kernels take no others. */
static blas_problem random_problem(const gemm_type *type, long layout, uint64_t *random) {
    static const double alphas[] = {1, 2, -1};
    static const double betas[] = {0, 1, -2};
    int64_t unit = pick(random, 2) ? ALIGNED : 1;
    int64_t mnk[3];
    for (int axis = 0; axis < 3; axis++) {
        mnk[axis] = unit * (1 + pick(random, (axis < 2 ? LARGEST_SIDE : LARGEST_DEPTH) / unit));
    }
    rocblas_operation trans_a = random_operation(type, layout & 2, random);
    rocblas_operation trans_b = random_operation(type, layout & 1, random);
    int64_t batch_count = pick(random, 4) ? 1 : 2;
    blas_problem problem = packed_problem(type, trans_a, trans_b, mnk, batch_count, unit * pick(random, 2));
    problem.alpha.re = alphas[pick(random, COUNT_OF(alphas))];
    problem.beta.re = betas[pick(random, COUNT_OF(betas))];
    problem.alpha.im = elements[type->compute].parts == 2 ? (double)pick(random, 2) : 0;
    problem.separate_d = pick(random, 4) == 0;
    return problem;
}

/* With no list, gives only their number. Nothing is launched, so any address will do for the operands. */
static rocblas_int list_solutions(rocblas_handle handle, const blas_problem *p, rocblas_int *list, rocblas_int count) {
    number scalars[2] = {0};
    element_write(p->compute, &scalars[0], p->alpha);
    element_write(p->compute, &scalars[1], p->beta);
    const blas_operand *a = &p->operands[OPERAND_A];
    const blas_operand *b = &p->operands[OPERAND_B];
    const blas_operand *d = &p->operands[OPERAND_D];
    rocblas_datatype input = elements[a->type].datatype;
    rocblas_datatype output = elements[d->type].datatype;
    rocblas_status status = rocblas_gemm_strided_batched_ex_get_solutions(
        handle, p->trans_a, p->trans_b, (rocblas_int)p->m, (rocblas_int)p->n, (rocblas_int)p->k, &scalars[0], scalars,
        input, (rocblas_int)a->ld, a->stride, scalars, input, (rocblas_int)b->ld, b->stride, &scalars[1], scalars,
        output, (rocblas_int)d->ld, d->stride, scalars + p->separate_d, output, (rocblas_int)d->ld, d->stride,
        (rocblas_int)p->batch_count, elements[p->compute].datatype, rocblas_gemm_algo_solution_index, 0, list, &count);
    return status == rocblas_status_success ? count : 0;
}

static int compare_indices(const void *left, const void *right) {
    return (*(const rocblas_int *)left > *(const rocblas_int *)right) -
           (*(const rocblas_int *)left < *(const rocblas_int *)right);
}

static void choose_solution(rocblas_handle handle, blas_problem *problem, uint64_t *random) {
    rocblas_int count = list_solutions(handle, problem, NULL, 0);
    rocblas_int *list = host_allocate((size_t)count, sizeof *list);
    count = count ? list_solutions(handle, problem, list, count) : 0;
    if (count > 0) {
        /* AMD's library lists them in an order that changes from run to run. */
        qsort(list, (size_t)count, sizeof *list, compare_indices);
        problem->algo = rocblas_gemm_algo_solution_index;
        problem->solution_index = list[pick(random, count)];
    }
    free(list);
}

static void run_case(rocblas_handle handle, const char *name, const trial_spec *spec) {
    printf("run %s %s solution=%d\n", name, problem_describe(&spec->problem).text, spec->problem.solution_index);
    trial *attempt = trial_create(spec);
    rocblas_status status = trial_launch(attempt, handle);
    trial_verdict verdict = trial_check(attempt);
    if (status == rocblas_status_not_implemented) {
        printf("skip %s the library does not have it\n", name);
    } else if (status != rocblas_status_success) {
        printf("fail %s the call returned %s\n", name, rocblas_status_to_string(status));
    } else {
        printf("%s %s %s\n", verdict.is_right ? "pass" : "fail", name, verdict.fault);
    }
    trial_destroy(attempt);
}

void check_cases(const gemm_type *type, long count, uint64_t seed, const char *filter) {
    static const char *const layouts[LAYOUTS] = {"NN", "NT", "TN", "TT"};
    long type_count = 1;
    while (gemm_types[type_count].name) {
        type_count++;
    }
    rocblas_handle handle = NULL;
    for (long index = type - gemm_types; index < count; index += type_count) {
        long layout = index / type_count % LAYOUTS;
        long round = index / type_count / LAYOUTS;
        char name[64];
        snprintf(name, sizeof name, "%s.%s_%ld", type->name, layouts[layout], round);
        if (!filter_passes(filter, name)) {
            continue;
        }
        handle = handle ? handle : open_handle();
        uint64_t random = seed << 32 | (uint64_t)index;
        trial_spec spec = {.problem = random_problem(type, layout, &random), .data = DATA_INTEGERS, .seed = random};
        /* The first round takes the library's own choice. */
        if (round > 0) {
            choose_solution(handle, &spec.problem, &random);
        }
        run_case(handle, name, &spec);
    }
    if (handle) {
        rocblas_destroy_handle(handle);
    }
}
