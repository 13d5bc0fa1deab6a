/* The sparse kernels, and the steps of the Krylov methods that the BLAS lacks. */
#include "exact_residual.h"
#include "preconditioners.h"
#include "spmv.h"

enum { TURNS = CROC_ELEMENTS_PER_GROUP / THREADS };

INLINE int64_t element_index(int64_t item, uint32_t turn) {
    return (item * TURNS + turn) * THREADS + thread_id();
}

INLINE acc_t scalar_or_one(uint64_t address) {
    return address ? *values_at(address) : from_real(1);
}

INLINE acc_t factor_of(const croc_term *term) {
    acc_t factor = from_real(term->is_subtracted ? -1 : 1);
#pragma unroll
    for (uint32_t i = 0; i < 2; i++) {
        acc_t numerator = scalar_or_one(term->numerator[i]);
        factor =
            multiply(factor, term->denominator[i] ? quotient(numerator, *values_at(term->denominator[i])) : numerator);
    }
    return factor;
}

/* All threads find the same fault, so it does not matter which of them sees the flag first. */
KERNEL croc_combine(const croc_combine_args args) {
    int64_t item = begin(&args.grid).item;
    acc_t factors[CROC_MOST_TERMS];
    bool is_sound = is_zero(*values_at(args.fault));
#pragma unroll
    for (uint32_t i = 0; i < CROC_MOST_TERMS; i++) {
        factors[i] = factor_of(&args.terms[i]);
        is_sound &= is_finite(factors[i]);
    }
    if (!is_sound) {
        *values_at(args.fault) = from_real(1);
        return;
    }
    acc_t totals[TURNS] = {0};
#pragma unroll
    for (uint32_t i = 0; i < CROC_MOST_TERMS; i++) {
#pragma unroll
        for (uint32_t turn = 0; turn < TURNS; turn++) {
            if (args.terms[i].vector && element_index(item, turn) < args.n) {
                acc_t element = values_at(args.terms[i].vector)[element_index(item, turn)];
                totals[turn] = multiply_add(factors[i], element, totals[turn]);
            }
        }
    }
#pragma unroll
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        if (element_index(item, turn) < args.n) {
            values_at(args.z)[element_index(item, turn)] = totals[turn];
        }
    }
}

/* From -1 to 1, by SplitMix64's mixing function. */
INLINE real random_real(uint64_t index) {
    uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (real)(int32_t)(bits >> 32) * (real)0x1p-31;
}

KERNEL croc_sparse_fill(const croc_sparse_fill_args args) {
    int64_t item = begin(&args.grid).item;
    for (uint32_t turn = 0; turn < TURNS && element_index(item, turn) < args.n; turn++) {
        uint64_t i = (uint64_t)element_index(item, turn);
        values_at(args.z)[i * (uint64_t)args.step] =
            args.is_random ? from_parts(random_real(2 * i), random_real(2 * i + 1)) : read_value(&args.value, 0);
    }
}

KERNEL croc_multiply_each(const croc_elementwise_args args) {
    int64_t item = begin(&args.grid).item;
    for (uint32_t turn = 0; turn < TURNS && element_index(item, turn) < args.n; turn++) {
        int64_t i = element_index(item, turn);
        acc_t element = values_at(args.x)[i];
        values_at(args.z)[i] = args.y ? multiply(element, values_at(args.y)[i]) : element;
    }
}

KERNEL croc_divide_each(const croc_elementwise_args args) {
    int64_t item = begin(&args.grid).item;
    for (uint32_t turn = 0; turn < TURNS && element_index(item, turn) < args.n; turn++) {
        int64_t i = element_index(item, turn);
        values_at(args.z)[i] = quotient(values_at(args.x)[i], values_at(args.y)[i]);
    }
}

/* The last product is fused, so it may pass the largest number where y brings the sum back. */
INLINE real rescaled(const croc_rescale_args *args, real x, real y) {
    real nearly = x * (real)args->factors[0] * (real)args->factors[1];
    return BY_PRECISION(__builtin_fmaf, __builtin_fma)(nearly, (real)args->factors[2], y);
}

KERNEL croc_rescale(const croc_rescale_args args) {
    int64_t item = begin(&args.grid).item;
    for (uint32_t turn = 0; turn < TURNS && element_index(item, turn) < args.n; turn++) {
        int64_t i = element_index(item, turn);
        acc_t x = values_at(args.x)[i];
        acc_t y = load_if(args.y, values_at(args.y) + i);
        values_at(args.z)[i] = from_parts(rescaled(&args, real_part(x), real_part(y)),
                                          rescaled(&args, imaginary_part(x), imaginary_part(y)));
    }
}

/* The length of (a, b), scaled so that no square overflows. It is NaN for two zeros. */
INLINE real radius_of(acc_t a, real b) {
    real size = absolute(real_part(a)) + absolute(imaginary_part(a)) + b;
    real re = real_part(a) / size;
    real im = imaginary_part(a) / size;
    return size * square_root(re * re + im * im + (b / size) * (b / size));
}

/* A rotation is (conj(c), s; -s, c) with s real, so the right side's last element stays real. */
KERNEL croc_gmres_givens(const croc_hessenberg_args args) {
    begin(&args.grid);
    if (thread_id() != 0) {
        return;
    }
    GLOBAL acc_t *column = values_at(args.column);
    GLOBAL acc_t *rotation = values_at(args.rotations);
    acc_t top = add(column[0], values_at(args.correction)[0]);
    for (uint32_t i = 0; i < args.step; i++, rotation += 2) {
        acc_t below = add(column[i + 1], values_at(args.correction)[i + 1]);
        column[i] = multiply_add(conjugate(rotation[0]), top, multiply(rotation[1], below));
        top = multiply_add(rotation[0], below, negate(multiply(rotation[1], top)));
    }
    real length = real_part(*values_at(args.length));
    real radius = radius_of(top, length);
    if (!__builtin_isfinite(radius)) {
        *values_at(args.fault) = from_real(1);
        return;
    }
    GLOBAL acc_t *right_side = values_at(args.right_side) + args.step;
    real last = args.step ? real_part(*right_side) : 1;
    rotation[0] = quotient(top, from_real(radius));
    rotation[1] = from_real(length / radius);
    column[args.step] = from_real(radius);
    right_side[0] = multiply_by_real(last, conjugate(rotation[0]));
    right_side[1] = multiply_by_real(-last, rotation[1]);
    *values_at(args.residual) = from_real(absolute(real_part(right_side[1])));
}
