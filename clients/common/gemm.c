#include "gemm.h"

#include "support.h"

#include <rocblas/crocblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool is_gemm(const blas_problem *problem) {
    return problem->routine <= GEMM_TRIANGLE;
}

double gemm_flops(const blas_problem *problem) {
    double outputs = (double)problem->m * (double)problem->n;
    if (problem->routine == GEMM_TRIANGLE) {
        outputs = (outputs + (double)problem->n) / 2;
    }
    double per_term = elements[problem->operands[OPERAND_A].type].parts == 2 ? 8 : 2;
    return per_term * outputs * (double)problem->k * (double)problem->batch_count;
}

kernel_mode kernel_mode_of(const char *name) {
    static const char *const words[] = {[KERNEL_SUMS_FAST] = "_fast",
                                        [KERNEL_SCALES_BLOCKS] = "_scaled",
                                        [KERNEL_MICROSCALES] = "_mx",
                                        [KERNEL_TAKES_GROUPS] = "_groups"};
    bool is_kernel = strncmp(name, "gemm_", strlen("gemm_")) == 0;
    kernel_mode mode = KERNEL_TAKES_GROUPS;
    while (mode != KERNEL_PLAIN && !(is_kernel && strstr(name, words[mode]))) {
        mode--;
    }
    return mode;
}

static bool has_generated_bf8(rocblas_handle handle) {
    for (int index = 1; crocblas_kernel_name(handle, index); index++) {
        if (strstr(crocblas_kernel_name(handle, index), "_bf8_TN_")) {
            return true;
        }
    }
    return false;
}

bool kernel_at(rocblas_handle handle, int index, kernel_info *kernel) {
    const char *name = crocblas_kernel_name(handle, index);
    if (!name) {
        return false;
    }
    char type[16] = "";
    char layout[4] = "";
    char tile[3][8] = {""};
    int fields = sscanf(name, "gemm_%15[^_]_%3[^_]_%7[0-9]x%7[0-9]x%7[0-9]", type, layout, tile[0], tile[1], tile[2]);
    bool xf32 = strcmp(type, "xf32") == 0;
    *kernel = (kernel_info){
        .name = name,
        .type = xf32 ? F32 : element_named(type),
        .mode = kernel_mode_of(name),
        .xf32 = xf32,
        .any_layout = strcmp(layout, "any") == 0,
        .trans_a = layout[0] == 'T' ? rocblas_operation_transpose : rocblas_operation_none,
        .trans_b = layout[1] == 'T' ? rocblas_operation_transpose : rocblas_operation_none,
        .tile_m = strtol(tile[0], NULL, 10),
        .tile_n = strtol(tile[1], NULL, 10),
        .tile_k = strtol(tile[2], NULL, 10),
    };
    if (fields != 5 || kernel->type == NO_TYPE) {
        die("the kernel name '%s' does not start gemm_<type>_<layout>_<m>x<n>x<k>", name);
    }
    kernel->mixes = kernel->type == F8 && !kernel->any_layout && !has_generated_bf8(handle);
    return true;
}

bool ran_on_fp8_units(rocblas_handle handle) {
    rocblas_int index = 0;
    kernel_info kernel;
    crocblas_last_kernel(handle, &index, NULL);
    return kernel_at(handle, index, &kernel) && !kernel.any_layout && kernel.type >= F8 && kernel.type <= BF8_FNUZ;
}

element_type element_on_device(rocblas_handle handle, element_type type) {
    kernel_info kernel;
    for (int index = 1; elements[type].bytes == 1 && kernel_at(handle, index, &kernel); index++) {
        if (elements[kernel.type].datatype == elements[type].datatype) {
            return kernel.type;
        }
    }
    return type;
}
