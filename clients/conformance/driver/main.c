#include "driver.h"

#include "formula.h"
#include "gpu.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const gemm_type gemm_types[] = {{"f32", F32, F32, F32},
                                {"f64", F64, F64, F64},
                                {"f16", F16, F16, F32},
                                {"bf16", BF16, BF16, F32},
                                {"i8", I8, I32, I32},
                                {"hgemm", F16, F16, F16},
                                {"f16_f32", F16, F32, F32},
                                {"bf16_f32", BF16, F32, F32},
                                {"c32", C32, C32, C32},
                                {"c64", C64, C64, C64},
                                {0}};

blas_problem packed_problem(const gemm_type *type, rocblas_operation trans_a, rocblas_operation trans_b,
                            const int64_t mnk[3], int64_t batch_count, int64_t padding) {
    blas_problem problem = {.routine = GEMM_EX,
                            .form = FORM_STRIDED,
                            .uplo = rocblas_fill_full,
                            .side = rocblas_side_left,
                            .diag = rocblas_diagonal_non_unit,
                            .composite_compute = rocblas_compute_type_f32,
                            .trans_a = trans_a,
                            .trans_b = trans_b,
                            .m = mnk[0],
                            .n = mnk[1],
                            .k = mnk[2],
                            .batch_count = batch_count,
                            .alpha = {1, 0},
                            .compute = type->compute};
    const formula shaped = formula_of(&problem);
    for (int operand = 0; operand < MATRIX_COUNT; operand++) {
        int64_t ld = shaped.shapes[operand].rows + padding;
        problem.operands[operand] =
            (blas_operand){operand < OPERAND_C ? type->input : type->output, ld, ld * shaped.shapes[operand].columns};
    }
    return problem;
}

int64_t pick(uint64_t *random, int64_t count) {
    return (int64_t)(random_next(random) % (uint64_t)count);
}

rocblas_operation random_operation(const gemm_type *type, bool transposed, uint64_t *random) {
    bool conjugated = elements[type->input].parts == 2 && pick(random, 2);
    return !transposed  ? rocblas_operation_none
           : conjugated ? rocblas_operation_conjugate_transpose
                        : rocblas_operation_transpose;
}

rocblas_handle open_handle(void) {
    rocblas_handle handle = NULL;
    if (gpu_open() == 0 || rocblas_create_handle(&handle) != rocblas_status_success) {
        die("cannot create a handle");
    }
    return handle;
}

static const gemm_type *type_named(const char *name) {
    const gemm_type *type = gemm_types;
    while (type->name && strcasecmp(type->name, name) != 0) {
        type++;
    }
    if (!type->name) {
        die("'%s' is not a type; 'gemm-driver types' lists them", name);
    }
    return type;
}

int main(int count, char **arguments) {
    /* The simulator's lines on stderr must fall between the right two of ours. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (count == 2 && strcmp(arguments[1], "types") == 0) {
        for (const gemm_type *type = gemm_types; type->name; type++) {
            puts(type->name);
        }
    } else if (count == 6 && strcmp(arguments[1], "check") == 0) {
        check_cases(type_named(arguments[2]), strtol(arguments[3], NULL, 10), strtoull(arguments[4], NULL, 10),
                    arguments[5]);
    } else if (count == 4 && strcmp(arguments[1], "time") == 0) {
        time_shapes(type_named(arguments[2]), arguments[3]);
    } else if (count == 3 && strcmp(arguments[1], "pace") == 0) {
        measure_simulator(type_named(arguments[2]));
    } else if (count == 4 && strcmp(arguments[1], "exercise") == 0) {
        exercise_kernel(arguments[2], strtol(arguments[3], NULL, 10));
    } else {
        die("usage: gemm-driver types | check TYPE COUNT SEED FILTER | time TYPE SHAPES.csv | pace TYPE | "
            "exercise KERNEL COUNT");
    }
    return EXIT_SUCCESS;
}
