/* Reductions of a vector: within a thread, then a warp, then a workgroup, and then in a second launch. */
#ifndef CROC_LEVEL1_REDUCE_H
#define CROC_LEVEL1_REDUCE_H

#include "span.h"

typedef enum { DOT, ASUM, NRM2, IAMAX, IAMIN, SUM, IMAX, IMIN } reduction;

/* dot and sum have the two parts of their sums here, and asum its one. nrm2 has the three sums of squares of Blue's
 * algorithm: of medium numbers, and of small and large ones, scaled. iamax and its kin have the best key so far, and
 * its index. */
typedef struct {
    real at[3];
    int64_t index;
} partial;

_Static_assert(sizeof(partial) <= CROC_PARTIAL_BYTES, "the host makes room for partials");

/* Scaled or not, a square is a normal number, and 2^40 of them do not overflow. */
#if defined(ACC_f32) || defined(ACC_c32)
CONSTANT real least_medium = 0x1p-50F, most_medium = 0x1p40F, small_scale = 0x1p88F, large_scale = 0x1p-88F;
#else
CONSTANT real least_medium = 0x1p-500, most_medium = 0x1p480, small_scale = 0x1p570, large_scale = 0x1p-544;
#endif

INLINE bool finds_index(reduction kind) {
    return kind == IAMAX || kind == IAMIN || kind == IMAX || kind == IMIN;
}

INLINE uint32_t reals_of(reduction kind) {
    return kind == NRM2 ? 3 : 1 + ((kind == DOT || kind == SUM) && IS_COMPLEX);
}

INLINE real size_of(acc_t x) {
    return IS_COMPLEX ? absolute(real_part(x)) + absolute(imaginary_part(x)) : absolute(real_part(x));
}

/* What is compared: the greatest key wins. */
INLINE real key_of(reduction kind, acc_t x) {
    real size = kind == IMAX || kind == IMIN ? real_part(x) : size_of(x);
    return kind == IAMAX || kind == IMAX ? size : -size;
}

INLINE void accumulate_square(partial *total, real x) {
    bool is_small = absolute(x) < least_medium;
    bool is_large = absolute(x) > most_medium;
    real medium = is_small || is_large ? 0 : x;
    real small = is_small ? x * small_scale : 0;
    real large = is_large ? x * large_scale : 0;
    total->at[0] += medium * medium;
    total->at[1] += small * small;
    total->at[2] += large * large;
}

/* A thread meets its elements in order, so the first of a tie stays. */
INLINE void accumulate(reduction kind, partial *total, acc_t x, acc_t y, int64_t index) {
    if (kind == DOT) {
        acc_t more = multiply_add(x, y, from_parts(total->at[0], total->at[1]));
        total->at[0] = real_part(more);
        total->at[1] = imaginary_part(more);
    } else if (kind == SUM) {
        total->at[0] += real_part(x);
        total->at[1] += imaginary_part(x);
    } else if (kind == ASUM) {
        total->at[0] += size_of(x);
    } else if (kind == NRM2) {
        accumulate_square(total, real_part(x));
        if (IS_COMPLEX) {
            accumulate_square(total, imaginary_part(x));
        }
    } else {
        real key = key_of(kind, x);
        total->index = key > total->at[0] ? index : total->index;
        total->at[0] = key > total->at[0] ? key : total->at[0];
    }
}

INLINE void combine(reduction kind, partial *total, partial more) {
    if (!finds_index(kind)) {
#pragma unroll
        for (uint32_t i = 0; i < reals_of(kind); i++) {
            total->at[i] += more.at[i];
        }
    } else if (more.at[0] > total->at[0] || (more.at[0] == total->at[0] && more.index < total->index)) {
        total->at[0] = more.at[0];
        total->index = more.index;
    }
}

/* Copies go through this, since the compiler would carry unused members on the stack. */
INLINE partial trimmed(reduction kind, partial whole) {
    return (partial){{whole.at[0], reals_of(kind) > 1 ? whole.at[1] : 0, reals_of(kind) > 2 ? whole.at[2] : 0},
                     finds_index(kind) ? whole.index : 0};
}

INLINE void accumulate_spans(reduction kind, const croc_reduce_args *args, task work, partial *total) {
    vector x = open_vector(&args->x, work.batch);
    vector y = kind == DOT ? open_vector(&args->y, work.batch) : x;
    bool is_conjugate = kind == DOT && args->x.is_conjugate;
    /* As in the reference BLAS, a NaN is found only if it comes first. */
    if (finds_index(kind) && work.item == 0 && thread_id() == 0 &&
        __builtin_isnan(key_of(kind, read_element(x.start, x.type)))) {
        total->at[0] = (real)__builtin_inff();
    }
    int64_t first = work.item * SPAN;
    int64_t step = (int64_t)args->parts * SPAN;
    for (; args->n - first >= SPAN && takes_chunks(x) && takes_chunks(y); first += step) {
        chunk xs[SPAN_CHUNKS];
        chunk ys[SPAN_CHUNKS] = {0};
        read_span(x, first, xs);
        if (kind == DOT) {
            read_span(y, first, ys);
        }
#pragma unroll
        for (uint32_t i = 0; i < SPAN_CHUNKS * RUN; i++) {
            accumulate(kind, total, conjugate_if(is_conjugate, xs[i / RUN].at[i % RUN]), ys[i / RUN].at[i % RUN],
                       chunk_at(first, i / RUN) + i % RUN);
        }
    }
    for (; first < args->n; first += step) {
        int64_t end = args->n - first < SPAN ? args->n : first + SPAN;
#pragma unroll 1
        for (int64_t i = first + thread_id(); i < end; i += THREADS) {
            acc_t x_i = read_element(address_in(x, i), x.type);
            acc_t y_i = kind == DOT ? read_element(address_in(y, i), x.type) : x_i;
            accumulate(kind, total, conjugate_if(is_conjugate, x_i), y_i, i);
        }
    }
}

enum { LANES = HAS_WARPS ? 32 : 1, WARPS = THREADS / LANES };

#if HAS_WARPS

/* Reduces the first `lanes` of a warp into its lane 0. */
INLINE void reduce_warp(reduction kind, partial *total, int64_t lanes) {
#pragma unroll 1
    for (uint32_t mask = 1; mask < LANES && mask < lanes; mask *= 2) {
        partial more = {0};
#pragma unroll
        for (uint32_t i = 0; i < reals_of(kind); i++) {
            more.at[i] = real_part(shuffle_xor(from_real(total->at[i]), mask));
        }
        if (finds_index(kind)) {
            uint64_t index = (uint64_t)total->index;
            more.index = (int64_t)((uint64_t)shuffle_xor_word((uint32_t)(index >> 32), mask) << 32 |
                                   shuffle_xor_word((uint32_t)index, mask));
        }
        combine(kind, total, more);
    }
}

/* Reduces the first `threads` of the workgroup into thread 0. */
INLINE void reduce_workgroup(reduction kind, partial *total, int64_t threads, SHARED partial *warp_partials) {
    reduce_warp(kind, total, threads);
    if (threads <= LANES) {
        return;
    }
    if (thread_id() % LANES == 0) {
        warp_partials[thread_id() / LANES] = trimmed(kind, *total);
    }
    barrier();
    if (thread_id() < LANES) {
        *total = trimmed(kind, warp_partials[thread_id() % WARPS]);
        reduce_warp(kind, total, WARPS);
    }
}

#else

INLINE void reduce_workgroup(reduction kind, partial *total, UNUSED int64_t threads, SHARED partial *warp_partials) {
#pragma unroll 1
    for (uint32_t gap = THREADS / 2; gap > 0; gap /= 2) {
        if (thread_id() - gap < gap) {
            warp_partials[thread_id()] = trimmed(kind, *total);
        }
        barrier();
        if (thread_id() < gap) {
            combine(kind, total, warp_partials[thread_id() + gap]);
        }
    }
}

#endif

INLINE real norm_of(partial total) {
    if (total.at[2] > 0) {
        return square_root(total.at[2] + total.at[0] * large_scale * large_scale) * (1 / large_scale);
    }
    const real unscale = 1 / small_scale;
    return total.at[0] == 0 ? square_root(total.at[1]) * unscale
                            : square_root(total.at[0] + total.at[1] * unscale * unscale);
}

INLINE void write_result(reduction kind, const croc_reduce_args *args, int64_t batch, partial total) {
    uint64_t address = args->results + (uint64_t)batch * args->result_bytes;
    int64_t place = args->n ? total.index + !args->counts_from_zero : 0;
    if (!finds_index(kind)) {
        acc_t value = kind == NRM2 ? from_real(norm_of(total)) : from_parts(total.at[0], total.at[1]);
        write_element(address, args->result_type, value);
    } else if (args->result_bytes == sizeof(int64_t)) {
        *(GLOBAL int64_t *)address = place;
    } else {
        *(GLOBAL int32_t *)address = (int32_t)place;
    }
}

INLINE void reduce(reduction kind, const croc_reduce_args *args, SHARED partial *warp_partials) {
    task work = begin(&args->grid);
    partial total = {{finds_index(kind) ? -(real)__builtin_inff() : 0}, .index = 0};
    int64_t busy_threads = args->is_second_pass ? args->parts : args->n;
    if (HAS_WARPS && busy_threads <= LANES && thread_id() >= LANES) {
        return;
    }
    GLOBAL partial *partials = (GLOBAL partial *)args->partials + work.batch * args->parts;
    if (args->is_second_pass) {
        for (uint32_t part = thread_id(); part < args->parts; part += THREADS) {
            combine(kind, &total, partials[part]);
        }
    } else if (args->n) {
        accumulate_spans(kind, args, work, &total);
    }
    reduce_workgroup(kind, &total, busy_threads, warp_partials);
    if (thread_id() == 0 && args->parts > 1 && !args->is_second_pass) {
        partials[work.item] = trimmed(kind, total);
    } else if (thread_id() == 0) {
        write_result(kind, args, work.batch, total);
    }
}

#endif
