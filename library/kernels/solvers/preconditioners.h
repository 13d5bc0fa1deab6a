/* Jacobi's and ILU(0)'s factors, and the solves with them. A thread has a row. The factors' rows are sorted and hold
 * their diagonals, so L's ends with it and U's starts with it. */
#ifndef CROC_PRECONDITIONERS_H
#define CROC_PRECONDITIONERS_H

#include "sparse_access.h"

INLINE GLOBAL croc_pivot_report *report_of(const croc_factor_args *args) {
    return (GLOBAL croc_pivot_report *)args->report;
}

INLINE void refuse_pivot(const croc_factor_args *args, uint32_t row, acc_t pivot) {
    __atomic_fetch_min(&report_of(args)->fault, 2 * row + !is_zero(pivot), __ATOMIC_RELAXED);
}

INLINE void check_pivot(const croc_factor_args *args, uint32_t row, acc_t pivot) {
    if (is_zero(pivot) || !is_finite(pivot)) {
        refuse_pivot(args, row, pivot);
    }
}

KERNEL croc_invert_diagonal(const croc_factor_args args) {
    uint32_t row = (uint32_t)begin(&args.grid).item * THREADS + thread_id();
    if (row >= args.rows) {
        return;
    }
    GLOBAL const uint32_t *starts = indices_at(args.a.starts) + row;
    acc_t pivot = from_real(0);
    for (uint32_t entry = starts[0], end = starts[1]; entry < end; entry++) {
        if (indices_at(args.a.indices)[entry] == row) {
            pivot = add(pivot, values_at(args.a.values)[entry]);
        }
    }
    check_pivot(&args, row, pivot);
    values_at(args.upper.values)[row] = quotient(from_real(1), pivot);
    if (!has_normal_reciprocal(pivot)) {
        report_of(&args)->needs_division = 1;
    }
    if (args.lower.values) {
        values_at(args.lower.values)[row] = pivot;
    }
}

/* What falls outside the pattern is dropped. */
INLINE void add_to_factor(const croc_sparse_arrays *factor, uint32_t row, uint32_t column, acc_t term) {
    uint32_t low = indices_at(factor->starts)[row];
    for (uint32_t high = indices_at(factor->starts)[row + 1]; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        bool is_past = indices_at(factor->indices)[middle] > column;
        low = is_past ? low : middle;
        high = is_past ? middle : high;
    }
    if (indices_at(factor->indices)[low] == column) {
        values_at(factor->values)[low] = add(values_at(factor->values)[low], term);
    }
}

INLINE void add_to_row(const croc_factor_args *args, uint32_t row, uint32_t column, acc_t term) {
    const croc_sparse_arrays factor = column < row ? args->lower : args->upper;
    add_to_factor(&factor, row, column, term);
}

/* The factors start as zeros. */
INLINE void eliminate_row(const croc_factor_args *args, uint32_t row) {
    GLOBAL const uint32_t *starts = indices_at(args->a.starts) + row;
    for (uint32_t entry = starts[0], end = starts[1]; entry < end; entry++) {
        add_to_row(args, row, indices_at(args->a.indices)[entry], values_at(args->a.values)[entry]);
    }
    GLOBAL acc_t *lower = values_at(args->lower.values);
    GLOBAL const acc_t *upper = values_at(args->upper.values);
    GLOBAL const uint32_t *upper_starts = indices_at(args->upper.starts);
    uint32_t diagonal = indices_at(args->lower.starts)[row + 1] - 1;
    for (uint32_t entry = indices_at(args->lower.starts)[row]; entry < diagonal; entry++) {
        uint32_t above = indices_at(args->lower.indices)[entry];
        acc_t multiplier = quotient(lower[entry], upper[upper_starts[above]]);
        if (!is_finite(multiplier) && is_finite(lower[entry])) {
            refuse_pivot(args, above, upper[upper_starts[above]]);
        }
        lower[entry] = multiplier;
        for (uint32_t used = upper_starts[above] + 1, end = upper_starts[above + 1]; used < end; used++) {
            add_to_row(args, row, indices_at(args->upper.indices)[used], negate(multiply(multiplier, upper[used])));
        }
    }
    lower[diagonal] = from_real(1);
    check_pivot(args, row, upper[upper_starts[row]]);
}

/* The thread's row of a level, or false. */
INLINE bool find_row(const croc_level_range *levels, uint32_t level, int64_t item, uint32_t *row) {
    uint32_t place = indices_at(levels->bounds)[level] + (uint32_t)item * THREADS + thread_id();
    if (place >= indices_at(levels->bounds)[level + 1]) {
        return false;
    }
    *row = indices_at(levels->order)[place];
    return true;
}

KERNEL croc_ilu0_levels(const croc_factor_args args) {
    int64_t item = begin(&args.grid).item;
    for (uint32_t level = args.levels.first, row = 0; level < args.levels.end; level++) {
        if (find_row(&args.levels, level, item, &row)) {
            eliminate_row(&args, row);
        }
        global_barrier();
    }
}

INLINE void substitute_row(const croc_sptrsv_args *args, uint32_t row) {
    GLOBAL const acc_t *values = values_at(args->factor.values);
    uint32_t start = indices_at(args->factor.starts)[row];
    uint32_t end = indices_at(args->factor.starts)[row + 1] - !args->is_upper;
    acc_t rest = values_at(args->b)[row];
    for (uint32_t entry = start + args->is_upper; entry < end; entry++) {
        rest = multiply_add(negate(values[entry]), values_at(args->x)[indices_at(args->factor.indices)[entry]], rest);
    }
    values_at(args->x)[row] = args->is_upper ? quotient(rest, values[start]) : rest;
}

KERNEL croc_sptrsv_levels(const croc_sptrsv_args args) {
    int64_t item = begin(&args.grid).item;
    for (uint32_t level = args.levels.first, row = 0; level < args.levels.end; level++) {
        if (find_row(&args.levels, level, item, &row)) {
            substitute_row(&args, row);
        }
        global_barrier();
    }
}

#endif
