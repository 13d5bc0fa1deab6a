/* OpenCL's GEMM, compiled once for each row of a table. It keeps the contract of gemm_args.h, and needs no more
 * alignment than its elements have. Shared memory is double-buffered: while one stage is multiplied, the next tiles
 * move from registers into the other, and the loads of those after them start. */
#include "gemm_skipping.h"
#include "tiled_load.h"
#include "tiled_multiply.h"
#include "tiled_store.h"

INLINE operand_shape shape_of_a(void) {
    return (operand_shape){TILE_M, PITCH_A, PACKETS_A, A_IS_TRANSPOSED};
}

INLINE operand_shape shape_of_b(void) {
    return (operand_shape){TILE_N, PITCH_B, PACKETS_B, !B_IS_TRANSPOSED};
}

typedef struct {
    loader a, b;
    int32_t k_left; /* to fetch */
} tile_loaders;

INLINE void start_loaders(tile_loaders *tiles, const croc_gemm_args *args, item work) {
    uint32_t first_k = work.split * args->k_per_split;
    tiles->k_left = (int32_t)min(args->k - first_k, args->k_per_split);
    tiles->a.line_stride = (uint64_t)(A_IS_TRANSPOSED ? args->a.row_stride : args->a.column_stride);
    tiles->b.line_stride = (uint64_t)(B_IS_TRANSPOSED ? args->b.row_stride : args->b.column_stride);
    tiles->a.is_conjugate = has(args, CROC_GEMM_CONJUGATE_A);
    tiles->b.is_conjugate = has(args, CROC_GEMM_CONJUGATE_B);
    start_loader(&tiles->a, shape_of_a(), origin(&args->a, has(args, CROC_GEMM_A_IS_ARRAY), work.batch),
                 work.tile_row * TILE_M, args->m, first_k);
    start_loader(&tiles->b, shape_of_b(), origin(&args->b, has(args, CROC_GEMM_B_IS_ARRAY), work.batch),
                 work.tile_column * TILE_N, args->n, first_k);
}

INLINE void fetch_tiles(tile_loaders *tiles) {
    if (tiles->k_left > 0) {
        fetch(&tiles->a, shape_of_a(), (uint32_t)min(tiles->k_left, TILE_K));
        fetch(&tiles->b, shape_of_b(), (uint32_t)min(tiles->k_left, TILE_K));
    }
    tiles->k_left -= TILE_K;
}

INLINE void fill_stage(tile_loaders *tiles, SHARED acc_t *stage) {
    store_to_shared(&tiles->a, shape_of_a(), stage);
    store_to_shared(&tiles->b, shape_of_b(), stage + START_OF_B);
    fetch_tiles(tiles);
}

/* `a` and `b` are where the thread's reads start in a stage. A slice is multiplied only once the next is being read,
 * which gives a wave work across the barrier. The last step stores stale tiles, which nothing reads. */
INLINE void accumulate(tile_loaders *tiles, SHARED acc_t *stages, uint32_t a, uint32_t b,
                       multiplier_acc_t accumulators[BLOCK_N][BLOCK_M]) {
    enum { FILLING_SLICE = USES_MMA ? 0 : SLICES / 2 - 1 };
    int32_t steps = (tiles->k_left + TILE_K - 1) / TILE_K;
    fetch_tiles(tiles);
    fill_stage(tiles, stages);
    barrier();
    fragment slices[2] = {0};
#pragma unroll 1
    for (uint32_t stage = 0; steps > 0; steps--, stage = STAGE - stage) {
#pragma unroll
        for (uint32_t i = 0; i < SLICES; i++) {
            read_slice(&slices[i % 2], stages + stage + a, stages + stage + b, i);
            multiply_slice(accumulators, &slices[(i + 1) % 2]);
            if (i == FILLING_SLICE) {
                fill_stage(tiles, stages + (STAGE - stage));
            }
        }
        barrier();
    }
    multiply_slice(accumulators, &slices[1]);
}

INLINE bool misses_triangle(const croc_gemm_args *args, item work) {
    return (has(args, CROC_GEMM_LOWER) && (work.tile_row + 1) * TILE_M <= work.tile_column * TILE_N) ||
           (has(args, CROC_GEMM_UPPER) && work.tile_row * TILE_M >= (work.tile_column + 1) * TILE_N);
}

/* Whether any has a NaN. Infinities of both signs may also say so. */
INLINE bool may_have_nan(const acc_t accumulators[], uint32_t count) {
    acc_t total = accumulators[0];
#pragma unroll
    for (uint32_t i = 1; i < count; i++) {
        total = add(total, accumulators[i]);
    }
    return has_nan(total);
}

/* Moves each accumulator down by one, and puts `last` at the end. A loop visits them so, since indexing them would
 * spill them to memory. */
INLINE void rotate_in(acc_t accumulators[], uint32_t count, acc_t last) {
#pragma unroll
    for (uint32_t i = 1; i < count; i++) {
        accumulators[i - 1] = accumulators[i];
    }
    accumulators[count - 1] = last;
}

/* Scales the sums of the block at (row, column), once any zeros are left out of them. */
INLINE void scale_sums(const croc_gemm_args *args, item work, uint32_t row, uint32_t column, acc_t alpha,
                       multiplier_acc_t accumulators[BLOCK_N][BLOCK_M], block *values) {
    enum { COUNT = BLOCK_N * BLOCK_M };
    acc_t sums[COUNT];
#pragma unroll
    for (uint32_t i = 0; i < COUNT; i++) {
        sums[i] = to_acc(accumulators[i / BLOCK_M][i % BLOCK_M]);
    }
    uint32_t skipped = IS_HALF ? 0 : skipped_zeros(args);
    const scaling by = scaling_by(skipped, alpha);
    if (skipped && (by.of_terms != 1 || may_have_nan(sums, COUNT))) {
#pragma unroll 1
        for (uint32_t i = 0; i < COUNT; i++) {
            rotate_in(sums, COUNT,
                      without_zeros(args, work, row + row_offset(i % BLOCK_M), column + column_offset(i / BLOCK_M),
                                    by.of_terms, sums[0]));
        }
    }
#pragma unroll
    for (uint32_t i = 0; i < COUNT; i++) {
        values->at[i / BLOCK_M][i % BLOCK_M] = multiply_add(by.of_sum, sums[i], from_real(0));
    }
}

KERNEL croc_tiled_gemm(const croc_gemm_args args) {
    SHARED_STORAGE acc_t stages[CROC_TILED_STAGES * STAGE];
    const item work = locate(&args);
    const coordinates own = coordinates_of(thread_id() % CROC_TILED_WAVE);
    uint32_t wave = thread_id() / CROC_TILED_WAVE;
    uint32_t row = wave % WAVES_M * WAVE_M + own.m * RUN_M;
    uint32_t wave_column = wave / WAVES_M * WAVE_N;
    const acc_t zero = {0};
    const acc_t alpha = args.k == 0 ? zero : read_alpha(&args);
    multiplier_acc_t accumulators[BLOCK_N][BLOCK_M] = {0};
    /* An idle group takes no steps, but meets the barriers: PoCL takes minutes to compile them under a branch. */
    tile_loaders tiles = {0};
    if (!is_zero(alpha) && !misses_triangle(&args, work)) {
        start_loaders(&tiles, &args, work);
    }
    accumulate(&tiles, stages, own.k * PITCH_A + row, START_OF_B + own.k * PITCH_B + wave_column + own.b * RUN_N,
               accumulators);
    if (!misses_triangle(&args, work)) {
        uint32_t top = work.tile_row * TILE_M + row;
        uint32_t left = work.tile_column * TILE_N + wave_column + own.n * COLUMN_RUN;
        block values;
        scale_sums(&args, work, top, left, alpha, accumulators, &values);
        epilogue_block(&args, work, top, left, &values);
    }
}
