/* b - A * x, right to its last bits however much cancels, and wherever in the range the terms lie.
 *
 * A row's products are formed and added as integers, in a window of about 120 bits below the largest. Where too few
 * bits of the sum are left, the window moves down and the row is read again. Integer sums are the same in any order. */
#ifndef CROC_EXACT_RESIDUAL_H
#define CROC_EXACT_RESIDUAL_H

#include "sparse_access.h"

typedef unsigned __int128 wide; /* in two's complement */

enum {
    FRACTION_BITS = BY_PRECISION(23, 52),
    EXPONENT_BIAS = BY_PRECISION(127, 1023),
    WINDOW_BITS = 125,             /* with the carries. Two such numbers and a sign fit */
    SURE_BITS = FRACTION_BITS + 4, /* of a sum, that the terms' lower bits must be unable to change */
    LONG_SHARE = 64                /* a thread's entries of one row, past which the whole workgroup takes it */
};

SHARED_STORAGE uint32_t warp_highest[WARPS];
SHARED_STORAGE uint64_t warp_totals[WARPS][2];

/* `team` is a power of 2 up to LANES, or else THREADS. Whole warps make these calls, or the whole workgroup. */
INLINE uint32_t team_max(uint32_t word, uint32_t team) {
    for (uint32_t mask = 1; mask < min_u32(team, LANES); mask *= 2) {
        word = max_u32(word, shuffle_xor_word(word, mask));
    }
    if (team == THREADS) {
        if (thread_id() % LANES == 0) {
            warp_highest[thread_id() / LANES] = word;
        }
        barrier();
        for (uint32_t warp = 0; warp < WARPS; warp++) {
            word = max_u32(word, warp_highest[warp]);
        }
        barrier();
    }
    return word;
}

INLINE wide team_total(wide total, uint32_t team) {
    for (uint32_t mask = 1; mask < min_u32(team, LANES); mask *= 2) {
        wide other = 0;
#pragma unroll
        for (uint32_t bit = 0; bit < 128; bit += 32) {
            other |= (wide)shuffle_xor_word((uint32_t)(total >> bit), mask) << bit;
        }
        total += other;
    }
    if (team == THREADS) {
        if (thread_id() % LANES == 0) {
            warp_totals[thread_id() / LANES][0] = (uint64_t)total;
            warp_totals[thread_id() / LANES][1] = (uint64_t)(total >> 64);
        }
        barrier();
        total = 0;
        for (uint32_t warp = 0; warp < WARPS; warp++) {
            total += (wide)warp_totals[warp][1] << 64 | warp_totals[warp][0];
        }
        barrier();
    }
    return total;
}

INLINE uint32_t bits_in(uint64_t number) {
    return number ? 64 - (uint32_t)__builtin_clzll(number) : 0;
}

INLINE wide without_sign(wide number) {
    return number >> 127 ? -number : number;
}

INLINE uint32_t bits_in_wide(wide number) {
    wide magnitude = without_sign(number);
    return magnitude >> 64 ? 64 + bits_in((uint64_t)(magnitude >> 64)) : bits_in((uint64_t)magnitude);
}

INLINE uint32_t exponent_field(real value) {
    return max_u32((uint32_t)(magnitude_bits(value) >> FRACTION_BITS), 1);
}

INLINE real_bits significand_of(real value) {
    return magnitude_bits(value) - ((real_bits)(exponent_field(value) - 1) << FRACTION_BITS);
}

/* The biased exponent of the significand's last bit. */
INLINE uint32_t last_exponent(real value) {
    return exponent_field(value) + CROC_EXPONENT_OF_ONE - EXPONENT_BIAS - FRACTION_BITS;
}

INLINE uint32_t finite_exponent(real value) {
    return value == 0 || !__builtin_isfinite(value) ? 0 : last_exponent(value) + bits_in(significand_of(value)) - 1;
}

/* A team's row. Its entries are `stride` apart. */
typedef struct {
    uint32_t row, first, stride, length, team;
    bool is_there;
} row_share;

INLINE row_share share_of(const croc_exact_args *args, uint32_t row, uint32_t team) {
    row_share share = {row, .stride = max_u32(args->slice_rows, 1), .team = team, .is_there = row < args->rows};
    if (share.is_there && args->x) {
        GLOBAL const uint32_t *starts = indices_at(args->a.starts) + (args->slice_rows ? row / share.stride : row);
        share.first = starts[0] + (args->slice_rows ? row % share.stride : 0);
        share.length = args->slice_rows ? (starts[1] - starts[0]) / share.stride : starts[1] - starts[0];
    }
    return share;
}

/* The real or the imaginary part of a row's sum. */
typedef struct {
    /* No term reaches the biased exponent `top`, or has a bit further than `depth` below infinity's. A term of +Inf
     * raises the first to CROC_EXPONENT_OF_INFINITY, one of -Inf the second, and a NaN both. */
    uint32_t top, depth;
    uint32_t low, width; /* the window's last biased exponent, and its bits */
    wide total;          /* in units of that biased exponent */
} exact_sum;

INLINE void bound_term(exact_sum *so_far, real left, real right) {
    uint32_t last = last_exponent(left) + last_exponent(right) - CROC_EXPONENT_OF_ONE;
    uint32_t top = last + 2 * (FRACTION_BITS + 1);
    uint32_t depth = CROC_EXPONENT_OF_INFINITY - last;
    if (!__builtin_isfinite(left) || !__builtin_isfinite(right)) {
        top = left * right < 0 ? 0 : CROC_EXPONENT_OF_INFINITY;
        depth = left * right > 0 ? 0 : CROC_EXPONENT_OF_INFINITY;
    } else if (left == 0 || right == 0) {
        top = depth = 0;
    }
    so_far->top = max_u32(so_far->top, top);
    so_far->depth = max_u32(so_far->depth, depth);
}

/* Adds the term's bits that lie in the window. */
INLINE void add_term(exact_sum *so_far, real left, real right) {
    wide product = (wide)significand_of(left) * significand_of(right);
    uint32_t last = last_exponent(left) + last_exponent(right) - CROC_EXPONENT_OF_ONE;
    wide moved =
        last < so_far->low ? product >> min_u32(so_far->low - last, 127) : product << min_u32(last - so_far->low, 127);
    wide digit = moved & (((wide)1 << so_far->width) - 1);
    so_far->total += (left < 0) != (right < 0) ? -digit : digit;
}

INLINE void take_term(exact_sum *so_far, bool adds, real left, real right) {
    if (adds) {
        add_term(so_far, left, right);
    } else {
        bound_term(so_far, left, right);
    }
}

/* The thread's share of the terms. As in the product, SELL-P's zeros are passed over. */
INLINE void take_terms(const croc_exact_args *args, const row_share *share, bool is_imaginary, bool adds,
                       exact_sum *so_far) {
    uint32_t lane = thread_id() & (share->team - 1);
    if (lane == 0 && share->is_there && args->b) {
        take_term(so_far, adds, ((GLOBAL const real *)(values_at(args->b) + share->row))[is_imaginary], 1);
    }
    for (uint32_t i = lane; i < share->length; i += share->team) {
        uint32_t entry = share->first + i * share->stride;
        acc_t value = values_at(args->a.values)[entry];
        acc_t element = values_at(args->x)[indices_at(args->a.indices)[entry]];
        bool is_skipped = args->slice_rows && is_zero(value);
        real re = is_skipped ? 0 : real_part(element);
        real im = is_skipped ? 0 : imaginary_part(element);
        take_term(so_far, adds, -real_part(value), is_imaginary ? im : re);
        if (IS_COMPLEX) {
            take_term(so_far, adds, imaginary_part(value), is_imaginary ? -re : im);
        }
    }
}

INLINE real power_of_two(int32_t exponent) {
    return __builtin_bit_cast(real, (real_bits)(exponent + EXPONENT_BIAS) << FRACTION_BITS);
}

/* The sum over 2^shift. It raises `biased_exponent` to the sum's own. */
INLINE real round_sum(const exact_sum *whole, int32_t shift, uint32_t *biased_exponent) {
    bool rises = whole->top == CROC_EXPONENT_OF_INFINITY;
    bool falls = whole->depth == CROC_EXPONENT_OF_INFINITY;
    if (rises || falls) {
        *biased_exponent = max_u32(*biased_exponent, rises && falls ? CROC_EXPONENT_OF_NAN : CROC_EXPONENT_OF_INFINITY);
        return (rises ? (real)__builtin_inff() : 0) - (falls ? (real)__builtin_inff() : 0);
    }
    uint32_t bits = bits_in_wide(whole->total);
    if (bits == 0) {
        return 0;
    }
    uint32_t own_exponent = whole->low + bits - 1;
    *biased_exponent = max_u32(*biased_exponent, own_exponent);
    real size = (real)(uint64_t)(without_sign(whole->total) << (128 - bits) >> 64) * (real)0x1p-63;
    int32_t exponent = (int32_t)own_exponent - CROC_EXPONENT_OF_ONE - shift;
    int32_t limit = 2 * (EXPONENT_BIAS - 1);
    exponent = exponent > limit ? limit : exponent < -limit ? -limit : exponent;
    return (whole->total >> 127 ? -size : size) * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
}

/* Each term's bits below the window are less than one unit, so all of them are less than 2^carry_bits. */
INLINE exact_sum sum_exactly(const croc_exact_args *args, const row_share *share, bool is_imaginary) {
    exact_sum whole = {0};
    take_terms(args, share, is_imaginary, false, &whole);
    whole.low = whole.top = team_max(whole.top, share->team);
    whole.depth = team_max(whole.depth, share->team);
    uint32_t carry_bits = bits_in(share->length + 1) + IS_COMPLEX;
    bool is_open = whole.top && max_u32(whole.top, whole.depth) < CROC_EXPONENT_OF_INFINITY;
    while (warp_max(is_open)) {
        uint32_t width = is_open ? WINDOW_BITS - max_u32(bits_in_wide(whole.total), carry_bits) : 0;
        exact_sum window = {.low = whole.low - width, .width = width};
        if (is_open) {
            take_terms(args, share, is_imaginary, true, &window);
        }
        whole.low = window.low;
        whole.total = (whole.total << width) + team_total(window.total, share->team);
        is_open &=
            whole.low > CROC_EXPONENT_OF_INFINITY - whole.depth && bits_in_wide(whole.total) <= carry_bits + SURE_BITS;
    }
    return whole;
}

INLINE uint32_t depth_of(uint32_t biased_exponent) {
    return biased_exponent ? CROC_EXPONENT_OF_INFINITY - biased_exponent : 0;
}

INLINE void survey_row(const croc_exact_args *args, const row_share *share, croc_exact_report *found) {
    uint32_t highest = 0;
    for (uint32_t i = thread_id() & (share->team - 1); i < share->length; i += share->team) {
        uint32_t entry = share->first + i * share->stride;
        acc_t value = values_at(args->a.values)[entry];
        uint32_t biased_exponent = max_u32(finite_exponent(real_part(value)), finite_exponent(imaginary_part(value)));
        bool is_diagonal = indices_at(args->a.indices)[entry] == share->row;
        highest = max_u32(highest, biased_exponent);
        found->pivot_depth = max_u32(found->pivot_depth, is_diagonal ? depth_of(biased_exponent) : 0);
    }
    found->entry_exponent = max_u32(found->entry_exponent, highest);
    found->pivot_depth = max_u32(found->pivot_depth, depth_of(team_max(highest, share->team)));
}

INLINE void write_exact_row(const croc_exact_args *args, const row_share *share, croc_exact_report *found) {
    bool leads = share->is_there && (thread_id() & (share->team - 1)) == 0;
#pragma nounroll
    for (uint32_t part = 0; part <= IS_COMPLEX; part++) {
        const exact_sum whole = sum_exactly(args, share, part);
        if (leads) {
            ((GLOBAL real *)(values_at(args->r) + share->row))[part] =
                round_sum(&whole, args->shift, &found->biased_exponent);
        }
    }
    if (leads && args->checks_x && !is_finite(values_at(args->x)[share->row])) {
        found->biased_exponent = max_u32(found->biased_exponent, CROC_EXPONENT_OF_INFINITY);
    }
    if (args->surveys) {
        survey_row(args, share, found);
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the check does not see that the builtin writes */
INLINE void raise_word(GLOBAL uint32_t *word, uint32_t own) {
    uint32_t highest = team_max(own, THREADS);
    if (thread_id() == 0 && highest) {
        __atomic_fetch_max(word, highest, __ATOMIC_RELAXED);
    }
}

KERNEL croc_exact_residual(const croc_exact_args args) {
    uint32_t index = (uint32_t)begin(&args.grid).item;
    uint32_t team = min_u32(1U << args.team_bits, LANES);
    uint32_t teams = (uint32_t)THREADS >> args.team_bits;
    uint32_t own_team = thread_id() >> args.team_bits;
    croc_exact_report found = {0};
    for (uint32_t first = index * teams; first < args.rows; first += args.groups * teams) {
        row_share share = share_of(&args, first + own_team, team);
        uint32_t waiting = share.length > LONG_SHARE * team ? own_team + 1 : 0;
        share.length = waiting ? 0 : share.length;
        share.is_there &= !waiting;
        write_exact_row(&args, &share, &found);
        for (uint32_t next = team_max(waiting, THREADS); next; next = team_max(waiting < next ? waiting : 0, THREADS)) {
            const row_share long_row = share_of(&args, first + next - 1, THREADS);
            write_exact_row(&args, &long_row, &found);
        }
    }
    GLOBAL croc_exact_report *report = (GLOBAL croc_exact_report *)args.report;
    if (args.report) {
        raise_word(&report->biased_exponent, found.biased_exponent);
    }
    if (args.surveys) {
        raise_word(&report->entry_exponent, found.entry_exponent);
        raise_word(&report->pivot_depth, found.pivot_depth);
    }
}

#endif
