/* Grouped GEMM on pointer arrays. grouped_args.h says what each kernel takes. */
#include "grouped_args.h"

/* The products that share a launch are small, or few. The widest type would leave room for one workgroup a unit. */
#define TILE_SIDE CROC_GROUPED_TILE
#if defined(ACC_c64)
#define TILE_DEPTH (CROC_GROUPED_TILE / 2)
#else
#define TILE_DEPTH CROC_GROUPED_TILE
#endif
#include "gemm_mainloop.h"

/* Those that every group has, and those that none has. */
enum {
    ARRAY_FLAGS = (2 << CROC_GEMM_D_IS_ARRAY) - (1 << CROC_GEMM_A_IS_ARRAY),
    TRIANGLE_FLAGS = 1 << CROC_GEMM_LOWER | 1 << CROC_GEMM_UPPER
};

INLINE void take_own_sizes(const croc_grouped_args *args, uint32_t batch, croc_packed_group *group) {
#pragma unroll
    for (uint32_t i = 0; i < CROC_SIZE_COUNT; i++) {
        group->sizes[i] = ((GLOBAL const uint32_t *)args->sizes[i])[batch];
    }
}

typedef struct {
    uint32_t input, output, rounding;
} type_set;

/* Spelled so that the compiler drops the code for the types that no group has. A module of one type ignores them. */
INLINE type_set narrow_types(UNUSED const croc_grouped_args *args) {
#if defined(ACC_f32)
    uint32_t input = args->input_type == CROC_F16 ? CROC_F16 : CROC_BF16;
    return (type_set){input, args->output_type == CROC_F32 ? CROC_F32 : input,
                      args->rounding == CROC_BF16 ? CROC_BF16 : input};
#else
    return (type_set){CROC_I8, CROC_I32, CROC_I8};
#endif
}

INLINE croc_operand operand_of(const croc_grouped_args *args, const croc_packed_group *group, type_set types,
                               uint32_t which) {
    int64_t bytes = bytes_of(which < 2 ? types.input : types.output);
    int64_t leading = bytes * group->sizes[CROC_SIZE_LDA + which];
    bool is_transposed = which < 2 && group->transposes >> which & 1;
    return (croc_operand){args->arrays[which] + (uint64_t)group->first_pointer * sizeof(uint64_t),
                          .row_stride = is_transposed ? leading : bytes,
                          .column_stride = is_transposed ? bytes : leading};
}

/* The group as croc_gemm would get it. */
INLINE croc_portable_args problem_of(const croc_grouped_args *args, const croc_packed_group *group, type_set types) {
    return (croc_portable_args){{operand_of(args, group, types, 0), operand_of(args, group, types, 1),
                                 operand_of(args, group, types, 2), operand_of(args, group, types, 3), group->alpha,
                                 group->beta, .m = group->sizes[CROC_SIZE_M], .n = group->sizes[CROC_SIZE_N],
                                 .k = group->sizes[CROC_SIZE_K],
                                 .flags = (group->flags | ARRAY_FLAGS) & ~(uint32_t)TRIANGLE_FLAGS, .k_per_split = ~0U},
                                .a_type = types.input,
                                .b_type = types.input,
                                .output_type = types.output,
                                .a_rounding = types.rounding,
                                .b_rounding = types.rounding,
                                .rounding_mode = args->rounding_mode};
}

/* The block and global memory are different address spaces, so no one pointer serves both. */
INLINE croc_packed_group find_group(const croc_grouped_args *args, uint32_t number) {
    GLOBAL const croc_packed_group *stored_groups = (GLOBAL const croc_packed_group *)args->stored_groups;
    uint32_t first = 0;
    for (uint32_t end = args->count; end - first > 1;) {
        uint32_t middle = (first + end) / 2;
        bool has_begun = (stored_groups ? stored_groups[middle].first_item : args->groups[middle].first_item) <= number;
        first = has_begun ? middle : first;
        end = has_begun ? end : middle;
    }
    return stored_groups ? stored_groups[first] : args->groups[first];
}

INLINE bool is_one(acc_t value) {
#if defined(ACC_c32) || defined(ACC_c64)
    return value.re == 1 && value.im == 0;
#else
    return value == 1;
#endif
}

INLINE void multiply_tile(const croc_portable_args all, item work) {
    SHARED_STORAGE tile_pair tiles;
    const croc_gemm_args *args = &all.common;
    acc_t alpha = args->k == 0 ? (acc_t){0} : read_alpha(args);
    const output out = open_output(args, work);
    if (is_zero(alpha) && is_one(out.beta) && args->c.base == args->d.base) {
        return;
    }
    uint32_t row = thread_id() % (TILE / BLOCK) * BLOCK;
    uint32_t column = thread_id() / (TILE / BLOCK) * BLOCK;
    acc_t accumulators[BLOCK * BLOCK] = {0};
    if (!is_zero(alpha)) {
        accumulate(&all, &tiles, work, row, column, accumulators);
    }
    row += work.tile_row * TILE;
    column += work.tile_column * TILE;
    stored addends[BLOCK * BLOCK] = {0};
#pragma unroll
    for (uint32_t i = 0; i < BLOCK * BLOCK; i++) {
        if (!is_zero(out.beta) && is_touched(args, row + i % BLOCK, column + i / BLOCK)) {
            addends[i] = load(out.c + distance(&args->c, row + i % BLOCK, column + i / BLOCK), all.output_type);
        }
    }
#pragma unroll
    for (uint32_t i = 0; i < BLOCK * BLOCK; i++) {
        const dither at = {CROC_TO_EVEN, row + i % BLOCK, column + i / BLOCK};
        acc_t value = multiply_add(alpha, accumulators[i], (acc_t){0});
        value = is_zero(out.beta) ? value : add_scaled(out.beta, decode(addends[i], all.output_type), value);
        if (is_touched(args, at.row, at.column)) {
            store(out.d + distance(&args->d, at.row, at.column), all.output_type, encode(value, all.output_type, at));
        }
    }
}

KERNEL croc_grouped_gemm(const croc_grouped_args args) {
    const task given = begin(&args.grid);
    croc_packed_group group = find_group(&args, (uint32_t)given.item);
    uint32_t number = (uint32_t)given.item - group.first_item;
    if (args.sizes[0]) {
        take_own_sizes(&args, (uint32_t)given.batch, &group);
        const croc_measures own =
            croc_measures_of(group.sizes[CROC_SIZE_M], group.sizes[CROC_SIZE_N], group.sizes[CROC_SIZE_K], 1);
        if (number >= own.of[CROC_TILES] || !croc_is_within(own, args.limits)) {
            return;
        }
    }
    uint32_t rows = croc_grouped_tiles(group.sizes[CROC_SIZE_M]);
    uint32_t columns = croc_grouped_tiles(group.sizes[CROC_SIZE_N]);
    uint32_t strip = number / rows;
    const item work = {number % rows, strip % columns, 0, (uint32_t)given.batch + strip / columns};
#if defined(ACC_f32)
    if (args.input_type == CROC_F32) {
        multiply_tile(problem_of(&args, &group, (type_set){CROC_F32, CROC_F32, CROC_F32}), work);
        return;
    }
#endif
    multiply_tile(problem_of(&args, &group, narrow_types(&args)), work);
}

KERNEL croc_store_groups(const croc_grouped_args args) {
    begin(&args.grid);
    if (thread_id() < args.count) {
        ((GLOBAL croc_packed_group *)args.destination)[thread_id()] = args.groups[thread_id()];
    }
}

#if defined(ACC_f32)

/* A batch of the grid is a group, and a thread takes one of its products. It reads no pointer that GEMM would not. */
KERNEL croc_write_records(const croc_grouped_args args) {
    const task given = begin(&args.grid);
    croc_packed_group group = args.groups[given.batch];
    uint32_t batch = (uint32_t)given.item * CROC_PORTABLE_THREADS + thread_id();
    if (batch >= group.batches) {
        return;
    }
    if (args.sizes[0]) {
        take_own_sizes(&args, batch, &group);
    }
    const croc_gemm_args problem = problem_of(&args, &group, (type_set){0}).common;
    croc_product_record record = {.batches = problem.m && problem.n};
#pragma unroll
    for (uint32_t i = 0; i < CROC_SIZE_COUNT; i++) {
        record.sizes[i] = group.sizes[i];
    }
    if (record.batches) {
        const output out = open_output(&problem, (item){.batch = batch});
        record.alpha = problem.k ? read_alpha(&problem) : 0;
        record.beta = out.beta;
        record.matrices[0] = record.alpha == 0 ? 0 : origin(&problem.a, true, batch);
        record.matrices[1] = record.alpha == 0 ? 0 : origin(&problem.b, true, batch);
        record.matrices[2] = out.c;
        record.matrices[3] = out.d;
    }
    ((GLOBAL croc_product_record *)args.destination)[group.first_item + batch] = record;
}

#endif
