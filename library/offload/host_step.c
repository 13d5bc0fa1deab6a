/* A product is halved until each piece lacks either skipped zeros or numbers that are not finite. */
#include "host_step.h"

#include <math.h>

typedef struct {
    bool has_zero, has_special;
} findings;

static void inspect_number(const void *number, croc_type type, findings *found) {
    uint32_t parts = 1U + croc_types[type].is_complex;
    bool is_zero = true;
    for (uint32_t part = 0; part < parts; part++) {
        double value = croc_types[type].bytes == parts * sizeof(float) ? (double)((const float *)number)[part]
                                                                       : ((const double *)number)[part];
        is_zero &= value == 0;
        found->has_special |= !isfinite(value);
    }
    found->has_zero |= is_zero;
}

/* The address of an element of op(operand). */
static const void *element_at(const croc_blas_operand *operand, int64_t row, int64_t column) {
    int64_t index = operand->operation > CROC_NO_TRANS ? column + row * operand->ld : row + column * operand->ld;
    return (const char *)operand->pointer + index * croc_types[operand->type].bytes;
}

static findings inspect(const croc_blas_call *step, croc_role role) {
    const croc_blas_shape shape = croc_blas_shape_of(step, role);
    croc_blas_operand stored = step->operands[role];
    stored.operation = CROC_NO_TRANS;
    findings found = {false, false};
    for (int64_t column = 0; column < shape.columns; column++) {
        for (int64_t row = 0; row < shape.rows; row++) {
            inspect_number(element_at(&stored, row, column), stored.type, &found);
        }
    }
    return found;
}

/* The zeros that are skipped, and that may meet an Inf or a NaN. */
static croc_zeros zeros_that_matter(const croc_blas_call *step) {
    findings alpha = {false, false};
    inspect_number(&step->alpha.bits, step->compute, &alpha);
    const findings a = inspect(step, CROC_A), b = inspect(step, CROC_B);
    return step->skipped_zeros & ((a.has_zero && (b.has_special || alpha.has_special) ? CROC_ZEROS_OF_A : 0U) |
                                  (b.has_zero && (a.has_special || alpha.has_special) ? CROC_ZEROS_OF_B : 0U));
}

static croc_result multiply(const croc_blas_call *step, offload_step_visitor *on_host) {
    croc_zeros zeros = zeros_that_matter(step);
    if (!zeros) {
        return on_host(step, NULL);
    }
    croc_blas_call first = *step, second = *step;
    if (step->k > 1) {
        first.k /= 2;
        second.k -= first.k;
        second.a.pointer = element_at(&step->a, 0, first.k);
        second.b.pointer = element_at(&step->b, first.k, 0);
        second.beta = croc_value_one(step->compute);
    } else if (zeros & CROC_ZEROS_OF_A && step->m > 1) {
        first.m /= 2;
        second.m -= first.m;
        second.a.pointer = element_at(&step->a, first.m, 0);
        second.c.pointer = element_at(&step->c, first.m, 0);
    } else if (zeros == CROC_ZEROS_OF_B && step->n > 1) {
        first.n /= 2;
        second.n -= first.n;
        second.b.pointer = element_at(&step->b, 0, first.n);
        second.c.pointer = element_at(&step->c, 0, first.n);
    } else { /* one factor is a single 0 */
        first.k = 0;
        first.alpha = (croc_value){.type = step->compute};
        return on_host(&first, NULL);
    }
    croc_result result = multiply(&first, on_host);
    return result ? result : multiply(&second, on_host);
}

croc_result offload_run_step_on_host(const croc_blas_call *step, void *state) {
    offload_step_visitor *const *on_host = state;
    return step->skipped_zeros && croc_blas_multiplies(step) ? multiply(step, *on_host) : (*on_host)(step, NULL);
}
