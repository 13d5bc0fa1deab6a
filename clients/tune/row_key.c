#include "row_key.h"

#include "api.h"
#include "support.h"

#include <string.h>

/* Overrides are for whole products with A and B of one type or both 8-bit floats, of a size that runs in one piece. */
static bool describe(const blas_problem *p, croc_tuned *problem) {
    const blas_operand *a = &p->operands[OPERAND_A];
    const blas_operand *b = &p->operands[OPERAND_B];
    const int64_t numbers[] = {p->m, p->n, p->k, p->batch_count, a->ld, b->ld};
    bool is_tunable = is_gemm(p) && p->routine != GEMM_TRIANGLE && number_size(p->alpha) != 0 &&
                      isfinite(number_size(p->alpha) + number_size(p->beta));
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        is_tunable &= numbers[i] > 0 && numbers[i] <= 1 << 30;
    }
    if (is_tunable) {
        element_type output = p->operands[p->separate_d ? OPERAND_D : OPERAND_C].type;
        *problem = (croc_tuned){(uint32_t)p->m,
                                (uint32_t)p->n,
                                (uint32_t)p->k,
                                (uint32_t)p->batch_count,
                                (uint32_t)a->ld,
                                (uint32_t)b->ld,
                                .layout = (p->trans_a == rocblas_operation_none ? 0U : CROC_TN) |
                                          (p->trans_b == rocblas_operation_none ? 0U : CROC_NT),
                                .input = p->xf32 && a->type == F32 ? CROC_XF32
                                                                   : croc_override_type(elements[a->type].rocblas_name),
                                .output = croc_override_type(elements[output].rocblas_name)};
    }
    if (!is_tunable || problem->input == CROC_TYPE_COUNT || problem->output == CROC_TYPE_COUNT) {
        return false;
    }
    /* The other types have just one mode, so their rows name none, as those of version 1. */
    problem->mode = croc_is_fp8((croc_type)problem->input) ? CROC_PLAIN_MODE : CROC_ANY_MODE;
    return a->type == b->type || croc_tuned_take_b_input(problem, croc_override_type(elements[b->type].rocblas_name));
}

/* The library's kernel shows whether block scales stay in the GEMM, and how many bits of MX operands it reads. */
static croc_tuned_mode mode_of(const matmul_options *options, const kernel_info *kernel) {
    if (kernel->mode == KERNEL_SCALES_BLOCKS) {
        return options->scale_modes[OPERAND_A] == SCALE_128X128 ? CROC_SQUARES_MODE : CROC_SCALED_MODE;
    }
    for (croc_tuned_mode mode = CROC_FIRST_MX_MODE; mode < CROC_TUNED_MODE_COUNT; mode++) {
        if (strstr(kernel->name, croc_tuned_mode_names[mode])) {
            return mode;
        }
    }
    if (kernel->mode != KERNEL_PLAIN && kernel->mode != KERNEL_SUMS_FAST) {
        return CROC_ANY_MODE;
    }
    return options->fast_accum ? CROC_FAST_MODE : CROC_PLAIN_MODE;
}

static bool has_epilogue(const matmul_problem *p) {
    bool has_vectors = false;
    for (int buffer = MATRIX_COUNT; buffer < BUFFER_COUNT; buffer++) {
        has_vectors |= is_used(&p->buffers[buffer]);
    }
    bool converts_c = p->buffers[OPERAND_C].is_read && p->buffers[OPERAND_C].type != p->buffers[OPERAND_D].type;
    return has_vectors || converts_c || p->options.activation || p->scalar_type != p->accumulator;
}

/* The GEMM has the type of its kernels, to which the library expands A and B if it must. */
static bool describe_matmul(bench *self, const matmul_problem *p, row_key *key) {
    kernel_info kernel;
    if (!kernel_at(self->handle, matmul_first_kernel(self), &kernel)) {
        return false;
    }
    blas_problem gemm = p->gemm;
    bool is_expanded[2];
    for (int side = OPERAND_A; side <= OPERAND_B; side++) {
        const matmul_buffer *x = &p->buffers[side];
        element_type rounded = p->roundings[side] == NO_TYPE ? gemm.operands[side].type : p->roundings[side];
        element_type type = elements[kernel.type].bytes == 1 ? rounded : kernel.type;
        gemm.operands[side].type = type;
        is_expanded[side] = (int)type != x->type || x->swizzle || p->roundings[side] != NO_TYPE ||
                            p->options.scale_modes[side] >= SCALE_MX;
    }
    element_type d = gemm.operands[OPERAND_D].type;
    bool is_always_d = !has_epilogue(p) && d == elements[kernel.type].output;
    /* A row's FP8 is the device's own kind. */
    gemm.operands[OPERAND_D].type = element_on_device(self->handle, d) == d ? d : p->accumulator;
    gemm.separate_d = true;
    if (!describe(&gemm, &key->problem)) {
        return false;
    }
    key->problem.mode = key->problem.mode == CROC_ANY_MODE ? CROC_ANY_MODE : mode_of(&p->options, &kernel);
    key->problem.lda = is_expanded[OPERAND_A] ? 0 : key->problem.lda;
    key->problem.ldb = is_expanded[OPERAND_B] ? 0 : key->problem.ldb;
    if (!is_always_d && gemm.operands[OPERAND_D].type != p->accumulator) {
        key->other_output = croc_override_type(elements[p->accumulator].rocblas_name);
    }
    return true;
}

bool row_key_of(bench *self, bench_case *item, row_key *key) {
    key->other_output = CROC_TYPE_COUNT;
    if (!is_matmul(item->options)) {
        return describe(&item->problem, &key->problem);
    }
    bench_configure(self, item);
    return describe_matmul(self, &item->matmul, key);
}
