/* The portable fused GEMM, and the stages around a generated kernel. fused_args.h says what each takes. */
#include "finish.h"
#include "gemm_tiles.h"
#include "group.h"

_Static_assert((int)TILE == CROC_FUSED_TILE && (int)BLOCK == QUAD, "the epilogue takes the mainloop's fragments");

INLINE int64_t tiles_along(int64_t extent) {
    return (extent + TILE - 1) / TILE;
}

/* Zeros pad the edges. */
INLINE void stage_input(const croc_input *input, int64_t batch, int64_t first_line, int64_t lines, int64_t first_k,
                        int64_t k, SHARED real (*tile)[PITCH]) {
    bool along_k = runs_across(&input->view.at);
#pragma unroll 1
    for (uint32_t place = thread_id(); place < TILE * DEPTH; place += THREADS) {
        uint32_t line = along_k ? place / DEPTH : place % TILE;
        uint32_t depth = along_k ? place % DEPTH : place / TILE;
        bool is_there = first_line + line < lines && first_k + depth < k;
        tile[depth][line] = is_there ? read_input(input, batch, first_line + line, first_k + depth) : 0;
    }
}

INLINE void multiply_tile(const croc_fused_problem *problem, const croc_operand *row_sums, int64_t number) {
    SHARED_STORAGE tile_pair tiles;
    SHARED_STORAGE real sums[QUADS][TILE];
    int64_t tile_rows = tiles_along(problem->m);
    int64_t strip = number / tile_rows;
    int64_t batch = strip / tiles_along(problem->n);
    const fragment_place at = place_in(&problem->d.at, batch, (number - strip * tile_rows) * TILE,
                                       (strip - batch * tiles_along(problem->n)) * TILE);
    real products[QUAD * QUAD] = {0};
    int64_t k = problem->k;
    real alpha = k == 0 ? 0 : read_scalar_number(&problem->alpha);
    bool is_inside = at.top + at.row < problem->m && at.left + at.column < problem->n;
    for (int64_t first_k = 0; first_k < k && alpha != 0; first_k += DEPTH) {
        barrier();
        stage_input(&problem->a, batch, at.top, problem->m, first_k, k, tiles.a);
        stage_input(&problem->b, batch, at.left, problem->n, first_k, k, tiles.b);
        barrier();
        if (is_inside) {
            multiply_tiles(&tiles, products, at.row, at.column, DEPTH);
        }
    }
    finish_tile(problem, row_sums, at, alpha, products, sums);
}

/* By words, since clang keeps a struct that it copies whole in scratch memory. */
INLINE void copy_problem(const croc_fused_problem *from, croc_fused_problem *to) {
#pragma unroll
    for (uint32_t i = 0; i < sizeof *from / sizeof(uint64_t); i++) {
        __builtin_memcpy((uint64_t *)to + i, (const uint64_t *)from + i, sizeof(uint64_t));
    }
}

/* The workgroups take the tiles of all groups in turn. The problem is in shared memory, where a record can change it.
 */
KERNEL croc_fused_gemm(const croc_fused_args args) {
    SHARED_STORAGE croc_fused_problem shared_problem;
    croc_fused_problem *problem = (croc_fused_problem *)&shared_problem;
    int64_t next = begin(&args.grid).item;
    for (uint32_t group = 0; group == 0 || group < args.groups.count; group++) {
        GLOBAL const croc_group *record = (GLOBAL const croc_group *)args.groups.records + group;
        int64_t tiles = args.groups.count
                            ? tiles_along(record->m) * tiles_along(record->n) * record->batches
                            : tiles_along(args.problem.m) * tiles_along(args.problem.n) * args.problem.batches;
        if (next < tiles) {
            barrier();
            if (thread_id() == 0) {
                copy_problem(&args.problem, problem);
                if (args.groups.count) {
                    apply_record(&args.groups, record, problem);
                }
            }
            barrier();
        }
        for (; next < tiles; next += args.workgroups) {
            multiply_tile(problem, &args.row_sums, next);
        }
        next -= tiles;
    }
}

KERNEL croc_finish(const croc_fused_args args) {
    SHARED_STORAGE real sums[QUADS][TILE];
    task work = begin(&args.grid);
    const croc_fused_problem *problem = &args.problem;
    int64_t tile_column = work.item / args.tile_rows;
    int64_t top = (work.item - tile_column * args.tile_rows) * TILE;
    int64_t left = tile_column * TILE;
    const fragment_place at =
        place_in(&problem->d.at, args.first_batch + work.batch, args.first_row + top, args.first_column + left);
    real products[QUAD * QUAD] = {0};
    bool is_exact = BY_PRECISION(false, problem->accumulator == CROC_I32);
    for (uint32_t part = 0; part < args.parts; part++) {
        uint64_t start =
            address_in(&args.product, work.batch, top + at.row, left + at.column) + part * (uint64_t)args.part_stride;
#pragma unroll
        for (uint32_t i = 0; i < QUAD * QUAD; i++) {
            if (at.top + at.row + i % QUAD < problem->m && at.left + at.column + i / QUAD < problem->n) {
                uint64_t address = start + distance(&args.product, i % QUAD, i / QUAD);
                products[i] += is_exact ? read_number(address, CROC_I32) : read_element(address, ACC_TYPE);
            }
        }
    }
    finish_tile(problem, &args.row_sums, at, read_scalar_number(&problem->alpha), products, sums);
}

KERNEL croc_expand(const croc_expand_args args) {
    task work = begin(&args.grid);
    int64_t tile_column = work.item / tiles_along(args.lines);
    const fragment_place at = place_in(&args.to.at, work.batch,
                                       (work.item - tile_column * tiles_along(args.lines)) * TILE, tile_column * TILE);
    bool along_k = runs_across(&args.to.at);
#pragma unroll 1
    for (uint32_t slow = 0; slow < QUAD; slow++) {
        int64_t line = at.top + at.row + (along_k ? slow : 0);
        int64_t depth = at.left + at.column + (along_k ? 0 : slow);
        if (line >= args.lines || depth >= args.k) {
            return;
        }
        int64_t count = along_k ? args.k - depth : args.lines - line;
        real values[QUAD] = {0};
#pragma unroll
        for (uint32_t i = 0; i < QUAD; i++) {
            if (i < count) {
                values[i] = read_input(&args.from, args.first_batch + work.batch,
                                       args.first_line + line + (along_k ? 0 : i), depth + (along_k ? i : 0));
            }
        }
        write_quad(address_in(&args.to.at, work.batch, line, depth),
                   along_k ? args.to.at.column_stride : args.to.at.row_stride, args.to.type, values, count);
    }
}

KERNEL croc_sum_lines(const croc_sum_args args) {
    enum { LINES = CROC_SUMMED_LINES, PARTS = THREADS / LINES };
    SHARED_STORAGE real parts[PARTS][LINES];
    task work = begin(&args.grid);
    int64_t batch = args.first_batch + work.batch;
    bool along_k = runs_across(&args.from.view.at);
    uint32_t place = along_k ? thread_id() / PARTS : thread_id() % LINES;
    uint32_t part = along_k ? thread_id() % PARTS : thread_id() / LINES;
    int64_t line = work.item * LINES + place;
    real total = 0;
    for (int64_t depth = part; depth < args.k && line < args.lines; depth += PARTS) {
        total += read_input(&args.from, batch, line, depth);
    }
    parts[part][place] = total;
    barrier();
    if (part == 0 && line < args.lines) {
        for (uint32_t i = 1; i < PARTS; i++) {
            total += parts[i][place];
        }
        write_number(broadcast_address(&args.to, batch, line), args.to.type, total);
    }
}
