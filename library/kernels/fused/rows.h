/* Reductions in f32: softmax and layer normalization of rows, and the largest magnitude of an array. */
#ifndef CROC_ROWS_H
#define CROC_ROWS_H

#include "number.h"
#include "ops_args.h"

enum { HELD = CROC_HELD_ELEMENTS, LANE_BITS = 5, LANES = 1 << LANE_BITS, WARPS = THREADS / LANES };

typedef enum { SUM, MAXIMUM, LARGEST_MAGNITUDE } reduction;

INLINE float combine(reduction kind, float a, float b) {
    return kind == SUM ? a + b : kind == MAXIMUM ? __builtin_fmaxf(a, b) : larger_magnitude(a, b);
}

/* The whole workgroup makes the call, and all threads of a team get the same bits. */
INLINE float reduce_team(reduction kind, float value, uint32_t team_bits) {
    SHARED_STORAGE float of_warps[WARPS];
    for (uint32_t bit = 0; bit < team_bits && bit < LANE_BITS; bit++) {
        value = combine(kind, value, shuffle_xor(value, 1U << bit));
    }
    if (team_bits <= LANE_BITS) {
        return value;
    }
    barrier();
    if (thread_id() % LANES == 0) {
        of_warps[thread_id() / LANES] = value;
    }
    barrier();
    uint32_t warps = 1U << (team_bits - LANE_BITS);
    uint32_t first = thread_id() / LANES & ~(warps - 1);
    value = of_warps[first];
    for (uint32_t i = 1; i < warps; i++) {
        value = combine(kind, value, of_warps[first + i]);
    }
    return value;
}

/* A thread's share of a row. The team goes through the row in pieces of HELD elements a thread. A row of one piece
 * stays in registers, and a longer one, whose team is the whole workgroup, is read again in each pass. */
typedef struct {
    int64_t row, length, piece_length;
    uint64_t workgroup_offset; /* in bytes, of the workgroup's first row */
    uint32_t row_offset;       /* in elements, from there */
    uint32_t lane, team_bits;
    bool has_row, is_long;
} share;

/* A thread's `count` elements of a piece. The workgroup has `start` in common, and the rest fits 32 bits, so that the
 * addresses take few registers. */
typedef struct {
    uint64_t start;
    uint32_t offset, stride, count;
} piece;

INLINE share share_of(const croc_rows_args *args) {
    uint32_t bits = args->team_bits;
    uint32_t team = thread_id() >> bits;
    int64_t length = args->rows.length;
    int64_t first_row = begin(&args->grid).item * (THREADS >> bits);
    return (share){.row = first_row + team,
                   .length = length,
                   .piece_length = HELD << bits,
                   .workgroup_offset = (uint64_t)first_row * (uint64_t)length * sizeof(float),
                   .row_offset = team * (uint32_t)length,
                   .lane = thread_id() - (team << bits),
                   .team_bits = bits,
                   .has_row = first_row + team<args->rows.count, .is_long = length> HELD << bits};
}

/* The piece at column `first` of a vector that all rows share. A null vector has no elements. */
INLINE piece of_vector(uint64_t vector, share mine, int64_t first) {
    uint32_t stride = 1U << mine.team_bits;
    uint32_t columns = (uint32_t)(mine.length - first < mine.piece_length ? mine.length - first : mine.piece_length);
    uint32_t count = vector && mine.has_row ? (columns + stride - 1 - mine.lane) >> mine.team_bits : 0;
    return (piece){vector + (uint64_t)first * sizeof(float), mine.lane, stride, count};
}

INLINE piece of_matrix(uint64_t matrix, share mine, int64_t first) {
    piece part = of_vector(matrix + mine.workgroup_offset, mine, first);
    part.offset += mine.row_offset;
    return part;
}

INLINE GLOBAL float *element_in(piece part, uint32_t i) {
    uint32_t bytes = (part.offset + i * part.stride) * (uint32_t)sizeof(float);
    return (GLOBAL float *)((GLOBAL char *)part.start + bytes);
}

INLINE void read_piece(piece part, float absent, float values[HELD]) {
#pragma unroll
    for (uint32_t i = 0; i < HELD; i++) {
        values[i] = i < part.count ? *element_in(part, i) : absent;
    }
}

INLINE void write_piece(piece part, const float values[HELD]) {
#pragma unroll
    for (uint32_t i = 0; i < HELD; i++) {
        if (i < part.count) {
            *element_in(part, i) = values[i];
        }
    }
}

/* Callers add the sums of pieces in f64, so that the error does not grow with the row's length. */
INLINE float sum_of(const float values[HELD]) {
    float sum = 0;
#pragma unroll
    for (uint32_t i = 0; i < HELD; i++) {
        sum += values[i];
    }
    return sum;
}

INLINE void exponentiate(float values[HELD], float maximum) {
#pragma unroll
    for (uint32_t i = 0; i < HELD; i++) {
        values[i] = exponential(values[i] - maximum);
    }
}

/* The maximum passes over a NaN, which reaches the whole row through the sum. */
KERNEL croc_softmax(const croc_rows_args args) {
    const float absent = -__builtin_inff();
    share mine = share_of(&args);
    float values[HELD] = {0};
    float maximum = absent;
    for (int64_t first = 0; first < mine.length; first += mine.piece_length) {
        read_piece(of_matrix(args.rows.input, mine, first), absent, values);
#pragma unroll
        for (uint32_t i = 0; i < HELD; i++) {
            maximum = combine(MAXIMUM, maximum, values[i]);
        }
    }
    maximum = reduce_team(MAXIMUM, maximum, mine.team_bits);

    double sum = 0;
    for (int64_t first = 0; first < mine.length; first += mine.piece_length) {
        if (mine.is_long) {
            read_piece(of_matrix(args.rows.input, mine, first), absent, values);
        }
        exponentiate(values, maximum);
        sum += (double)sum_of(values);
    }
    float factor = 1 / reduce_team(SUM, (float)sum, mine.team_bits);

    for (int64_t first = 0; first < mine.length; first += mine.piece_length) {
        if (mine.is_long) {
            read_piece(of_matrix(args.rows.input, mine, first), absent, values);
            exponentiate(values, maximum);
        }
#pragma unroll
        for (uint32_t i = 0; i < HELD; i++) {
            values[i] *= factor;
        }
        write_piece(of_matrix(args.rows.output, mine, first), values);
    }
}

INLINE float mean_of(double sum, share mine) {
    return reduce_team(SUM, (float)sum, mine.team_bits) / (float)mine.length;
}

/* The corrected two-pass algorithm: the deviations from a first mean give both the variance and that mean's error. */
KERNEL croc_layer_norm(const croc_rows_args args) {
    share mine = share_of(&args);
    float values[HELD] = {0};
    double sum = 0;
    for (int64_t first = 0; first < mine.length; first += mine.piece_length) {
        read_piece(of_matrix(args.rows.input, mine, first), 0, values);
        sum += (double)sum_of(values);
    }
    float rough_mean = mean_of(sum, mine);

    double deviations = 0, squares = 0;
    for (int64_t first = 0; first < mine.length; first += mine.piece_length) {
        piece part = of_matrix(args.rows.input, mine, first);
        if (mine.is_long) {
            read_piece(part, 0, values);
        }
        float terms[HELD], squared[HELD];
#pragma unroll
        for (uint32_t i = 0; i < HELD; i++) {
            terms[i] = i < part.count ? values[i] - rough_mean : 0;
            squared[i] = terms[i] * terms[i];
        }
        deviations += (double)sum_of(terms);
        squares += (double)sum_of(squared);
    }
    float error = mean_of(deviations, mine);
    float variance = mean_of(squares, mine) - error * error;
    float factor = 1 / square_root((variance < 0 ? 0 : variance) + args.normalization.epsilon);

    for (int64_t first = 0; first < mine.length; first += mine.piece_length) {
        if (mine.is_long) {
            read_piece(of_matrix(args.rows.input, mine, first), 0, values);
        }
        float gamma[HELD], beta[HELD];
        read_piece(of_vector(args.normalization.gamma, mine, first), 1, gamma);
        read_piece(of_vector(args.normalization.beta, mine, first), 0, beta);
#pragma unroll
        for (uint32_t i = 0; i < HELD; i++) {
            values[i] = (values[i] - rough_mean - error) * factor * gamma[i] + beta[i];
        }
        write_piece(of_matrix(args.rows.output, mine, first), values);
    }
    if (mine.has_row && mine.lane == 0) {
        ((GLOBAL float *)args.normalization.means)[mine.row] = is_finite(error) ? rough_mean + error : rough_mean;
        ((GLOBAL float *)args.normalization.inverse_deviations)[mine.row] = factor;
    }
}

/* The workgroups share the aligned chunks, and the first threads of each also read the few elements around those. A
 * maximum does not mind an element that is read twice, so no load has a branch. */
INLINE float largest_in_share(const croc_amax_args *args, uint32_t type, int64_t workgroup) {
    int64_t last = args->length - 1;
    int64_t edge = thread_id() % RUN < last ? thread_id() % RUN : last;
    uint64_t bytes = element_bytes(type);
    float largest = read_element(args->input + (uint64_t)(thread_id() & RUN ? last - edge : edge) * bytes, type);

    uint64_t skipped = -args->input % (RUN * bytes);
    int64_t chunks = (args->length - (int64_t)(skipped / bytes)) / RUN;
    const int64_t step = (int64_t)THREADS * (HELD / RUN);
    for (int64_t first = workgroup * step + thread_id(); first < chunks; first += args->workgroups * step) {
#pragma unroll
        for (int64_t i = 0; i < HELD / RUN; i++) {
            int64_t index = first + i * THREADS < chunks ? first + i * THREADS : first;
            chunk values = read_chunk(args->input + skipped + (uint64_t)index * RUN * bytes, type);
#pragma unroll
            for (uint32_t j = 0; j < RUN; j++) {
                largest = larger_magnitude(largest, values.at[j]);
            }
        }
    }
    return largest;
}

KERNEL croc_amax(const croc_amax_args args) {
    int64_t workgroup = begin(&args.grid).item;
    float largest = args.input_type == CROC_F32 ? largest_in_share(&args, CROC_F32, workgroup)
                                                : largest_in_share(&args, CROC_F16, workgroup);
    largest = reduce_team(LARGEST_MAGNITUDE, largest, __builtin_ctz(THREADS));
    if (thread_id() == 0) {
        write_element(args.output + (uint64_t)workgroup * element_bytes(args.output_type), args.output_type,
                      absolute(largest));
    }
}

#endif
