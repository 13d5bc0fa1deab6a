/* The kernels that copy and convert operands, against the system's BLAS. No AMD kernel needs alignment or one layout,
 * so this makes the catalog in memory say that they all do. */
#include "check.h"
#include "gemm.h"
#include "gpu.h"
#include "handle.h"
#include "kernel_vector.h"
#include "support.h"
#include "trial.h"

#include <rocblas/crocblas.h>

static rocblas_handle handle;
static uint64_t seed = 1;

static int64_t up_to(int64_t most) {
    return (int64_t)(random_next(&seed) % (uint64_t)most) + 1;
}

static trial_spec random_spec(element_type a, element_type b, element_type output) {
    trial_spec spec = {.seed = random_next(&seed), .device_scalars = up_to(2) == 1, .allows_rounding = true};
    blas_problem *problem = &spec.problem;
    *problem = (blas_problem){.routine = elements[a].bytes == 1 && a != I8 ? GEMM_EX3 : GEMM_EX,
                              .form = (batch_form)(up_to(3) - 1),
                              .uplo = rocblas_fill_full,
                              .side = rocblas_side_left,
                              .diag = rocblas_diagonal_non_unit,
                              .trans_a = (rocblas_operation)(rocblas_operation_none + up_to(3) - 1),
                              .trans_b = (rocblas_operation)(rocblas_operation_none + up_to(3) - 1),
                              .m = up_to(70),
                              .n = up_to(70),
                              .k = up_to(70),
                              .alpha = {(double)up_to(4) - 1, 0},
                              .beta = {(double)up_to(3) - 1, 0},
                              .operands = {{.type = a}, {.type = b}, {.type = output}, {.type = output}},
                              .compute = elements[a].accumulator,
                              .composite_compute = rocblas_compute_type_f32};
    problem->batch_count = problem->form == FORM_PLAIN ? 1 : 3;
    for (int i = 0; i < OPERAND_D; i++) {
        problem->operands[i].ld = formula_of(problem).shapes[i].rows + up_to(3) - 1;
        problem->operands[i].stride = problem->operands[i].ld * formula_of(problem).shapes[i].columns + up_to(3);
        spec.lead[i] = up_to(4) - 1;
    }
    problem->operands[OPERAND_A].stride *= up_to(3) - 2;
    problem->operands[OPERAND_D] = problem->operands[OPERAND_C];
    spec.lead[OPERAND_D] = spec.lead[OPERAND_C];
    return spec;
}

static bool is_generated(const croc_kernel *kernel) {
    return kernel->layout != CROC_ANY_LAYOUT;
}

/* Runs the problem on the smallest generated kernel that takes it. Returns false if none does. */
static bool try_generated(const croc_catalog *catalog, const trial_spec *spec) {
    trial *run = trial_create(spec);
    rocblas_status status = rocblas_status_invalid_value;
    for (uint32_t index = catalog->count; index > 0 && status == rocblas_status_invalid_value; index--) {
        if (is_generated(&catalog->kernels[index - 1])) {
            crocblas_pin_kernel(handle, (rocblas_int)index, (rocblas_int)up_to(2));
            status = trial_launch(run, handle);
        }
    }
    if (status != rocblas_status_invalid_value) {
        trial_verdict verdict = trial_check(run);
        if (!CHECK(status == rocblas_status_success && verdict.is_right)) {
            fprintf(stderr, "%s: %s\n", problem_describe(&spec->problem).text, verdict.fault);
        }
    }
    trial_destroy(run);
    return status == rocblas_status_success;
}

static void try_types(const croc_catalog *catalog) {
    element_type f8 = element_on_device(handle, F8);
    element_type bf8 = element_on_device(handle, BF8);
    const element_type cases[][3] = {{F16, F16, F16}, {BF16, BF16, F32}, {F32, F32, F32}, {F64, F64, F64},
                                     {C32, C32, C32}, {C64, C64, C64},   {I8, I8, I32},   {f8, f8, bf8},
                                     {f8, bf8, F16},  {bf8, f8, F32},    {bf8, bf8, bf8}};
    for (size_t i = 0; i < 8 * COUNT_OF(cases); i++) {
        const element_type *types = cases[i % COUNT_OF(cases)];
        const trial_spec spec = random_spec(types[0], types[1], types[2]);
        bool has_kernel = false;
        for (uint32_t j = 0; j < catalog->count; j++) {
            croc_type a = croc_type_named(elements[types[0]].name);
            has_kernel |=
                is_generated(&catalog->kernels[j]) &&
                croc_kernel_takes(catalog, &catalog->kernels[j], a, croc_type_named(elements[types[1]].name), false, 0);
        }
        CHECK(!has_kernel || try_generated(catalog, &spec));
    }
}

int main(void) {
    if (gpu_open() == 0 || rocblas_create_handle(&handle) || !crocblas_kernel_name(handle, 1)) {
        die("needs a device and its catalog");
    }
    croc_catalog *catalog = handle->context.queue.device->user_data;
    for (uint32_t i = 0; i < catalog->count; i++) {
        catalog->kernels[i].traits.alignment = 16;
    }
    CHECK(croc_catalog_vectorize(catalog));
    try_types(catalog);
    CHECK(catalog->matrix[CROC_F32].copy.loaded != NULL);

    uint32_t kept = 0;
    for (uint32_t i = 0; i < catalog->count; i++) {
        if (catalog->kernels[i].layout == CROC_TN) {
            catalog->layouts[catalog->kernels[i].type] = 1 << CROC_TN;
            kept++;
        } else if (is_generated(&catalog->kernels[i])) {
            catalog->kernels[i].type = CROC_I32; /* which no problem has */
        }
    }
    rocblas_destroy_handle(handle);
    CHECK(kept > 0 && rocblas_create_handle(&handle) == rocblas_status_success);
    CHECK(croc_catalog_vectorize(catalog));
    try_types(catalog);
    CHECK(catalog->matrix[CROC_F64].pack.loaded != NULL);
    rocblas_destroy_handle(handle);
    return failures != 0;
}
