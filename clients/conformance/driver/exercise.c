/* Takes one of our kernels down all its paths: many small problems, with every option drawn at random. */
#include "driver.h"

#include "support.h"
#include "trial.h"

#include <rocblas/crocblas.h>
#include <string.h>

/* A whole tile, a sliver, a part of a tile, or a little more than one. */
static int64_t random_side(int64_t tile, uint64_t *random) {
    const int64_t sides[] = {tile, tile, 1 + pick(random, 1 + pick(random, 8)), 1 + pick(random, tile),
                             tile + 1 + pick(random, 8)};
    return sides[pick(random, COUNT_OF(sides))];
}

static int64_t random_depth(int64_t tile, uint64_t *random) {
    static const int64_t whole_tiles[] = {0, 0, 1, 1, 2, 2, 3, 4, 5, 7};
    int64_t depth = tile * whole_tiles[pick(random, COUNT_OF(whole_tiles))];
    return pick(random, 3) ? depth + 1 + pick(random, tile) : depth;
}

static blas_problem random_problem(const kernel_info *kernel, uint64_t *random) {
    const element_info *input = &elements[kernel->type];
    gemm_type type = {NULL, kernel->type, pick(random, 2) ? input->accumulator : input->output, input->accumulator};
    type.compute = type.output == F16 && pick(random, 2) ? F16 : type.compute;
    bool triangle = input->bytes >= 4 && pick(random, 4) == 0;
    int64_t mnk[3];
    mnk[0] = random_side(kernel->tile_m, random);
    mnk[1] = triangle ? mnk[0] : random_side(kernel->tile_n, random);
    mnk[2] = random_depth(kernel->tile_k, random);
    bool transposed[] = {kernel->trans_a != rocblas_operation_none, kernel->trans_b != rocblas_operation_none};
    rocblas_operation trans_a = random_operation(&type, kernel->any_layout ? pick(random, 2) : transposed[0], random);
    rocblas_operation trans_b = random_operation(&type, kernel->any_layout ? pick(random, 2) : transposed[1], random);
    blas_problem problem = packed_problem(&type, trans_a, trans_b, mnk, 1, mnk[2] ? pick(random, 2) : 1);
    problem.routine = triangle ? GEMM_TRIANGLE : input->bytes == 1 && input->accumulator == F32 ? GEMM_EX3 : GEMM_EX;
    problem.uplo = pick(random, 2) ? rocblas_fill_lower : rocblas_fill_upper;
    problem.form = pick(random, 3) ? FORM_STRIDED : FORM_BATCHED;
    problem.xf32 = kernel->xf32;
    if (kernel->mixes) {
        static const element_type outputs[] = {F32, F16, BF16};
        problem.operands[OPERAND_A].type = pick(random, 2) ? F8 : BF8;
        problem.operands[OPERAND_B].type = pick(random, 2) ? F8 : BF8;
        problem.operands[OPERAND_C].type = problem.operands[OPERAND_D].type = outputs[pick(random, COUNT_OF(outputs))];
    }
    problem.separate_d = !triangle && pick(random, 2);
    problem.alpha.re = pick(random, 8) ? (double)(1 + pick(random, 2)) : 0;
    problem.beta.re = pick(random, 2) ? 0 : (double)(1 + pick(random, 2));
    return problem;
}

void exercise_kernel(const char *name, long count) {
    rocblas_handle handle = open_handle();
    kernel_info kernel;
    int index = 0;
    do {
        if (!kernel_at(handle, ++index, &kernel)) {
            die("the catalog has no kernel '%s'", name);
        }
    } while (strcmp(kernel.name, name) != 0);
    if (kernel.mode != KERNEL_PLAIN) {
        die("only hipBLASLt's API reaches %s, which hipblaslt-api-test runs", name);
    }

    uint64_t random = 1;
    long served = 0;
    for (long round = 0; round < count; round++) {
        trial_spec spec = {.problem = random_problem(&kernel, &random), .data = DATA_INTEGERS, .seed = (uint64_t)round};
        spec.device_scalars = pick(&random, 2);
        crocblas_pin_kernel(handle, index, pick(&random, 8) ? 1 : 2);
        trial *attempt = trial_create(&spec);
        rocblas_status status = trial_launch(attempt, handle);
        /* A pinned kernel refuses what it cannot serve. */
        if (status != rocblas_status_invalid_value && status != rocblas_status_not_implemented) {
            trial_verdict verdict = trial_check(attempt);
            if (status != rocblas_status_success || !verdict.is_right) {
                die("%s: %s", problem_describe(&spec.problem).text,
                    status ? rocblas_status_to_string(status) : verdict.fault);
            }
            served++;
        }
        trial_destroy(attempt);
    }
    if (served * 4 < count) {
        die("%s served only %ld of %ld problems", name, served, count);
    }
    rocblas_destroy_handle(handle);
}
