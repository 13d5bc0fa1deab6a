/* Every number that a Hopper kernel needs, derived from its spec.
 *
 * All kernels are persistent and warp-specialized: a producer warpgroup fills a pipeline of shared-memory stages, and
 * the consumer warps multiply from it. Either loader goes with either mainloop, because they agree on the stage's
 * layout: 128-byte lines, whose 16-byte units are swizzled by the line's number modulo 8.
 * The exception is the direct loader, for tiny matrices, which has no pipeline and no producer. */
#ifndef KERNELGEN_PTX_PLAN_H
#define KERNELGEN_PTX_PLAN_H

#include "code.h"
#include "epilogue.h"

enum {
    WARP_THREADS = 32,
    WARPGROUP_WARPS = 4,
    WARPGROUP_THREADS = 128,
    LINE_BYTES = 128,
    UNIT_SHIFT = 4,
    UNIT_BYTES = 1 << UNIT_SHIFT,
    WORD_BYTES = 4, /* the narrowest cp.async */
    SWIZZLE_LINES = 8,
    MATRIX_LINES = 16, /* of one stmatrix or ldmatrix */
    MATRIX_REGISTERS = 4,
    SCALE_THREADS = 64, /* the last of the producer warpgroup */
    BAND_TILES = 8
};

enum { ROWS, COLUMNS }; /* the sides of A and of B */

typedef enum { LOADER_TMA, LOADER_COPY, LOADER_DIRECT } ptx_loader;
typedef enum { MATH_WGMMA, MATH_MMA, MATH_DIRECT } ptx_math;

/* FP8's wgmma keeps about 13 bits while it sums. Promotion starts such a sum anew in each step and adds it to the f32
 * accumulators, scaled by the step's block scales if there are any. Other types sum as FP8's fast mode does. */
typedef enum { SUMS_PROMOTED, SUMS_FAST, SUMS_SCALED, SUMS_SQUARES } ptx_sums;

/* The type of the scalars and of the epilogue's arithmetic, in PTX's words. */
typedef struct {
    const char *name, *zero, *multiply, *multiply_add;
    uint32_t bytes;
    ptx_type type;
} ptx_number;

/* How the chip multiplies one input type, or the parts of a complex one. */
typedef struct {
    ptx_math math;
    const char *input;
    const ptx_number *accumulator, *compute; /* the second is of the scalars and the epilogue */
    uint32_t m, k;                           /* of one instruction; its n is a multiple of 8 */
    uint32_t fmas_per_cycle;                 /* of a multiprocessor */
    uint32_t spare_registers;                /* what a consumer thread needs beside its accumulators */
} ptx_atom;

/* An operand's share of a stage: `chunks` blocks of `lines` lines. Lines run along memory's contiguous dimension, and a
 * box is what one TMA instruction moves. */
typedef struct {
    const char *name;
    size_t side;
    size_t argument, stride_argument, map_argument;
    uint32_t array_flag;
    bool k_major;
    uint32_t chunks, lines;
    uint32_t box_lines; /* of a chunk, that one TMA instruction fetches */
    uint32_t stage_offset;
    uint32_t multicast_size; /* TMA multicast: workgroups that each fetch a part of the lines for all of them */
} ptx_operand;

typedef struct {
    const kernel_spec *stated;
    kernel_spec spec; /* the same, unless the sides are swapped */

    /* Each thread has two rows and many columns, and a step's scales for the columns cost as much shared-memory traffic
     * as half its multiplies do. So a kernel for squares multiplies the transposes, which puts A's shared scale there.
     * All of the plan is then in those terms: `a` is the arguments' B, and rows are D's columns. */
    bool is_swapped;
    const ptx_atom *atom;
    ptx_loader loader;
    ptx_sums sums;
    bool fuses, narrows, quantizes, takes_groups; /* the capabilities of those names */
    bool loads_bias_early;                        /* before the mainloop, and not after it */
    uint32_t element_bytes, output_bytes;         /* the second of a TMA store's elements */
    uint32_t parts;                               /* 2 for a complex type, else 1 */
    uint32_t stages, cluster, resident;
    uint32_t block_m; /* rows of one workgroup: a cluster divides the tile's rows */
    ptx_operand a, b;

    /* The warp tile belongs to the warps that issue one instruction together: one for mma, a warpgroup for wgmma. */
    uint32_t mma_warps, warp_tile_m, warp_tile_n;
    uint32_t atoms_m, atoms_n; /* a thread holds 2 rows by 2 columns of each; atoms_n counts 8 columns */
    uint32_t column_gap;       /* between those 2 columns */
    uint32_t accumulators;     /* of one part; those of the imaginary part follow */
    uint32_t promoted_n;       /* the columns that are promoted at a time */
    uint32_t early_scales;     /* of a thread's columns, the scales that it loads ahead */
    uint32_t width_step;       /* there is a mainloop for each multiple of this many columns */

    uint32_t consumer_warps, threads;
    uint32_t consumer_registers, producer_registers; /* 0 where the even share is enough */

    uint32_t stage_bytes;
    uint32_t store_lines, store_slots,
        store_offset;                   /* each warpgroup's staging buffers for TMA stores; 0 lines if there are none */
    uint32_t deferred_subtiles;         /* deferred TMA stores: these wait in registers for a slot */
    uint32_t scale_offset, scale_bytes; /* the block scales of all stages, and of one */
    uint32_t barrier_offset, shared_bytes;
} ptx_plan;

extern const spec_option ptx_options[];

bool ptx_make_plan(const kernel_spec *spec, ptx_plan *plan, refusal *why);

/* Where row or column `position` at depth `k` lies in an operand's share of a stage, before the swizzle. */
uint32_t ptx_operand_offset(const ptx_plan *plan, const ptx_operand *operand, uint32_t position, uint32_t k);

/* A thread's i-th row and j-th column, from its first, and the accumulator where they meet. */
static inline uint32_t ptx_row_of(const ptx_plan *plan, uint32_t i) {
    return i / 2 * plan->atom->m + i % 2 * 8;
}

static inline uint32_t ptx_column_of(const ptx_plan *plan, uint32_t j) {
    return j / 2 * 8 + j % 2 * plan->column_gap;
}

static inline uint32_t ptx_accumulator_at(const ptx_plan *plan, uint32_t i, uint32_t j) {
    return 4 * (i / 2 * plan->atoms_n + j / 2) + i % 2 * 2 + j % 2;
}

static inline bool ptx_is_scaled(const ptx_plan *plan) {
    return plan->sums == SUMS_SCALED || plan->sums == SUMS_SQUARES;
}

/* The side that the arguments call this one. */
static inline size_t ptx_stated_side(const ptx_plan *plan, size_t side) {
    return side ^ plan->is_swapped;
}

/* How many neighbouring rows or columns share a block scale. */
static inline uint32_t ptx_scale_spacing(const ptx_plan *plan, size_t side) {
    return plan->is_swapped && side == COLUMNS ? 1 << CROC_SCALED_DEPTH_SHIFT : 1;
}

/* Where the first stage's scale of a row or column lies in shared memory. */
static inline uint32_t ptx_scale_offset(const ptx_plan *plan, size_t side, uint32_t position) {
    return plan->scale_offset +
           ((side == ROWS ? 0 : plan->block_m) + position / ptx_scale_spacing(plan, side)) * WORD_BYTES;
}

static inline uint32_t ptx_warp_tile_count(const ptx_plan *plan) {
    return plan->consumer_warps / plan->mma_warps;
}

static inline uint32_t ptx_subtile_bytes(const ptx_plan *plan) {
    return plan->atom->m * plan->store_lines * plan->output_bytes;
}

/* The epilogue's subtiles of store_lines columns that cover a warp tile's columns, and the registers that one takes of
 * each thread. */
static inline uint32_t ptx_subtiles_per_row(const ptx_plan *plan) {
    return (plan->warp_tile_n + plan->store_lines - 1) / plan->store_lines;
}

static inline uint32_t ptx_subtile_registers(const ptx_plan *plan) {
    return ptx_subtile_bytes(plan) / WARPGROUP_THREADS / 4;
}

/* Where the subtiles do not divide the columns, the last one overlaps its neighbour. */
static inline uint32_t ptx_subtile_column(const ptx_plan *plan, uint32_t subtile) {
    uint32_t column = subtile % ptx_subtiles_per_row(plan) * plan->store_lines;
    return column + plan->store_lines > plan->warp_tile_n ? plan->warp_tile_n - plan->store_lines : column;
}

croc_kernel_traits ptx_traits(const ptx_plan *plan);

#endif
