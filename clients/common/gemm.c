#include "gemm.h"

#include "gpu.h"
#include "support.h"

#include <inttypes.h>
#include <math.h>
#include <rocblas/crocblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int64_t gemm_rows(const gemm_problem *problem, int operand) {
    if (operand == OPERAND_A && problem->trans_a != rocblas_operation_none) {
        return problem->k;
    }
    if (operand == OPERAND_B) {
        return problem->trans_b == rocblas_operation_none ? problem->k : problem->n;
    }
    return problem->m;
}

int64_t gemm_columns(const gemm_problem *problem, int operand) {
    if (operand == OPERAND_B && problem->trans_b != rocblas_operation_none) {
        return problem->k;
    }
    if (operand == OPERAND_A) {
        return problem->trans_a == rocblas_operation_none ? problem->k : problem->m;
    }
    return problem->n;
}

int64_t gemm_extent(const gemm_problem *problem, int operand) {
    int64_t rows = gemm_rows(problem, operand);
    int64_t columns = gemm_columns(problem, operand);
    return rows && columns && problem->batch_count ? (columns - 1) * problem->operands[operand].ld + rows : 0;
}

int64_t gemm_span(const gemm_problem *problem, int operand) {
    int64_t extent = gemm_extent(problem, operand);
    return extent ? extent + (problem->batch_count - 1) * imaxabs(problem->operands[operand].stride) : 0;
}

int64_t gemm_origin(const gemm_problem *problem, int operand) {
    return problem->operands[operand].stride < 0 ? gemm_span(problem, operand) - gemm_extent(problem, operand) : 0;
}

void *gemm_pointer_array(const gemm_problem *problem, int operand, char *first) {
    const gemm_operand *layout = &problem->operands[operand];
    size_t count = (size_t)problem->batch_count;
    char **host = (char **)host_allocate(count, sizeof *host);
    for (int64_t batch = 0; first && batch < problem->batch_count; batch++) {
        host[batch] = first + batch * layout->stride * (int64_t)elements[layout->type].bytes;
    }
    void *device = gpu_allocate(count * sizeof *host);
    gpu_upload(device, (const void *)host, count * sizeof *host);
    free((void *)host);
    return device;
}

bool gemm_writes(const gemm_problem *problem, int64_t row, int64_t column) {
    return problem->routine != GEMM_TRIANGLE || (problem->uplo == rocblas_fill_lower ? row >= column : row <= column);
}

double gemm_flops(const gemm_problem *problem) {
    double outputs = (double)problem->m * (double)problem->n;
    if (problem->routine == GEMM_TRIANGLE) {
        outputs = (outputs + (double)problem->n) / 2;
    }
    double per_term = elements[problem->operands[OPERAND_A].type].parts == 2 ? 8 : 2;
    return per_term * outputs * (double)problem->k * (double)problem->batch_count;
}

double gemm_error_bound(const gemm_problem *problem, number exact, double magnitude) {
    element_type output = problem->operands[OPERAND_D].type;
    element_type sum = elements[problem->operands[OPERAND_A].type].sum;
    /* Errors of summation grow as the root of k on random data. xf32 may cut both factors off after 10 bits. */
    double per_term = (2 * sqrt((double)problem->k) + 8) * element_roundoff(sum) + (problem->xf32 ? 0x1p-9 : 0);
    double least_normal = ldexp(1, 1 - elements[output].bias);
    return per_term * magnitude + element_roundoff(output) * fmax(number_size(exact), least_normal);
}

char gemm_operation_letter(rocblas_operation operation) {
    if (operation == rocblas_operation_none) {
        return 'N';
    }
    return operation == rocblas_operation_transpose ? 'T' : 'C';
}

gemm_text gemm_describe(const gemm_problem *problem) {
    static const char *const forms[] = {"", "_batched", "_strided_batched"};
    static const char *const suffixes[] = {"", "_ex", "_ex3", ""};
    const gemm_operand *x = problem->operands;
    const char *triangle = problem->uplo == rocblas_fill_lower ? " lower" : " upper";
    bool is_triangle = problem->routine == GEMM_TRIANGLE;
    gemm_text result;
    snprintf(result.text, sizeof result.text,
             "gemm%s%s%s%s%s %s%s by %s to %s, %c%c m=%" PRId64 " n=%" PRId64 " k=%" PRId64 " batch=%" PRId64
             " alpha=%g%+gi beta=%g%+gi ld=%" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64 " strides=%" PRId64 ",%" PRId64
             ",%" PRId64 ",%" PRId64 "%s",
             is_triangle ? "t" : "", forms[problem->form], suffixes[problem->routine], problem->is_64 ? "_64" : "",
             is_triangle ? triangle : "", problem->xf32 ? "x" : "", elements[x[OPERAND_A].type].name,
             elements[x[OPERAND_B].type].name, elements[x[OPERAND_D].type].name,
             gemm_operation_letter(problem->trans_a), gemm_operation_letter(problem->trans_b), problem->m, problem->n,
             problem->k, problem->batch_count, problem->alpha.re, problem->alpha.im, problem->beta.re, problem->beta.im,
             x[0].ld, x[1].ld, x[2].ld, x[3].ld, x[0].stride, x[1].stride, x[2].stride, x[3].stride,
             problem->separate_d ? "" : " in place");
    return result;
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
    return true;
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
