/* Kernels that go once over a matrix or an array. */
#ifndef CROC_DENSE_AUXILIARY_H
#define CROC_DENSE_AUXILIARY_H

#include "register_panel.h"

KERNEL croc_laset(const croc_laset_args args) {
    task work = begin(&args.grid);
    int64_t column = (int64_t)((uint64_t)work.item / (uint64_t)args.pieces);
    int64_t row = (work.item - column * args.pieces) * THREADS + thread_id();
    int64_t diagonal = diagonal_of(&args.a, row, column);
    if (row < args.a.rows && is_stored(&args.a, diagonal)) {
        acc_t value = diagonal ? read_value(&args.off_diagonal, work.batch) : read_value(&args.diagonal, work.batch);
        write_element(address_of(&args.a, start_of(&args.a.view, work.batch), row, column), ACC_TYPE, value);
    }
}

KERNEL croc_find_zero_pivot(const croc_zero_pivot_args args) {
    SHARED_STORAGE candidate leaders[WARPS];
    task work = begin(&args.grid);
    uint64_t start = start_of(&args.a, work.batch);
    candidate first = NO_CANDIDATE;
    for (int64_t i = thread_id(); i < args.order; i += THREADS) {
        first = better(first, (candidate){is_zero(*element_at(&args.a, start, i, i)), (uint32_t)i});
    }
    first = best_of_team(first, GROUP_BITS, leaders);
    if (thread_id() == 0) {
        record_failure(args.infos, work.batch, true, 0, first.magnitude ? first.position + 1 : 0);
    }
}

INLINE real larger_magnitude(real a, real b) {
    return magnitude_bits(a) > magnitude_bits(b) ? a : b;
}

/* It squares only a ratio, and so overflows only with the result. */
INLINE real modulus(acc_t value) {
    real re = absolute(real_part(value));
    if (!IS_COMPLEX) {
        return re;
    }
    real im = absolute(imaginary_part(value));
    real large = larger_magnitude(re, im);
    real ratio = (re < im ? re : im) / large;
    return ratio > 0 ? large * square_root(1 + ratio * ratio) : large;
}

KERNEL croc_column_norms(const croc_norm_args args) {
    SHARED_STORAGE real partial_norms[THREADS];
    task work = begin(&args.grid);
    uint64_t start = start_of(&args.a.view, work.batch);
    uint32_t columns = 1U << args.column_bits;
    int64_t column = work.item * columns + (thread_id() & (columns - 1));
    real norm = 0;
    for (int64_t row = thread_id() >> args.column_bits; row < args.a.rows && column < args.a.columns;
         row += THREADS >> args.column_bits) {
        real magnitude = modulus(element_of(&args.a, start, row, column));
        magnitude = args.skips_nan && __builtin_isnan(magnitude) ? 0 : magnitude;
        norm = args.adds ? norm + magnitude : larger_magnitude(norm, magnitude);
    }
    for (uint32_t half = THREADS / 2; half >= columns; half /= 2) {
        if (thread_id() >= half && thread_id() < 2 * half) {
            partial_norms[thread_id()] = norm;
        }
        barrier();
        if (thread_id() < half) {
            real other = partial_norms[thread_id() + half];
            norm = args.adds ? norm + other : larger_magnitude(norm, other);
        }
    }
    if (thread_id() < columns && column < args.a.columns) {
        ((GLOBAL real *)args.norms)[column] = norm;
    }
}

KERNEL croc_make_pointers(const croc_pointer_args args) {
    int64_t index = begin(&args.grid).item * THREADS + thread_id();
    if (index < args.count) {
        ((GLOBAL uint64_t *)args.array)[index] = args.first + (uint64_t)(index * args.stride);
    }
}

#endif
