/* gemv and its kin. Each thread accumulates patches of the same rows, and the team then reduces its threads' sums. */
#ifndef CROC_PRODUCT_H
#define CROC_PRODUCT_H

#include "patch.h"

/* There is a kernel for each. */
typedef enum {
    DOWN,     /* columns are contiguous */
    ACROSS,   /* rows are */
    MIRRORED, /* down, and each element also counts for its mirror image */
    FOLDED    /* down the first side, and then across the second */
} traversal;

typedef acc_t thread_sums[THREADS];

typedef struct {
    coordinates me;
    int64_t tile_row, row;
    vector x;
    acc_t sums[LINES];    /* one a row of the patch */
    acc_t x_of_rows[RUN]; /* for MIRRORED */
    uint64_t tile_slot;   /* likewise */
} product;

INLINE uint64_t address_in_slot(const croc_product_args *args, int64_t batch, int64_t slot, int64_t row) {
    return args->workspace + (uint64_t)((batch * args->slots + slot) * args->sides[0].rows + row) * sizeof(acc_t);
}

/* Adds x itself for a unit diagonal, whose imaginary 0 would spread an infinite part to the other, and removes that
 * diagonal from the patch. */
INLINE void add_unit_terms(patch *p, const acc_t x[], acc_t sums[]) {
    const shape s = p->shape;
#pragma unroll
    for (int32_t i = 0; i < AREA; i++) {
        int32_t row = s.is_transposed ? i / s.run : i % s.run;
        sums[row] = has_bit(p->diagonal, i) ? add(sums[row], x[s.is_transposed ? i % s.run : i / s.run]) : sums[row];
    }
    p->present &= ~p->diagonal;
}

/* An absent element is skipped, not taken as 0, since 0 times an infinite x would be NaN. */
INLINE void add_patch(const croc_matrix *a, patch *p, product *work, traversal order, bool is_whole,
                      acc_t column_sums[LINES]) {
    const shape s = p->shape;
    acc_t x[LINES];
    read_entries(&work->x, p->column, columns_in(s), s.type, is_whole, x);
    read_patch(a, p, is_whole);
    if (IS_COMPLEX && !is_whole && (order == DOWN || order == ACROSS) && a->has_unit_diagonal && p->diagonal) {
        add_unit_terms(p, x, work->sums);
    }
#pragma unroll
    for (int32_t i = 0; i < AREA; i++) {
        int32_t row = s.is_transposed ? i / s.run : i % s.run;
        int32_t column = s.is_transposed ? i % s.run : i / s.run;
        acc_t value = conjugate_if(a->view.is_conjugate, p->values[i]);
        acc_t next = multiply_add(value, x[column], work->sums[row]);
        work->sums[row] = is_whole || has_bit(p->present, i) ? next : work->sums[row];
        if (order == MIRRORED) {
            value = conjugate_if(a->mirror == CROC_HERMITIAN, value);
            next = multiply_add(value, work->x_of_rows[row], column_sums[column]);
            column_sums[column] = is_whole || has_bit(p->present & ~p->diagonal, i) ? next : column_sums[column];
        }
    }
}

#if HAS_WARPS

INLINE void write_column_sums(const croc_matrix *a, const product *work, int64_t column, acc_t sums[LINES]) {
    uint32_t lane = work->me.row_lane;
    warp_sum_each(sums, LINES, lane);
    column += lane / (WARP / LINES);
    if (lane % (WARP / LINES) == 0 && column < a->columns) {
        write_element(work->tile_slot + (uint64_t)column * sizeof(acc_t), ACC_TYPE, sums[0]);
    }
}

#endif

/* A row's terms in the thread's patches from `column` to `end`, without those where x is 0. */
INLINE acc_t terms_skipping_zeros_of_x(const croc_matrix *a, uint64_t start, const vector *x, int64_t row,
                                       int64_t column, int64_t end, int64_t width, int64_t step) {
    acc_t total = from_real(0);
#pragma unroll 1
    for (int64_t i = 0; row < a->rows && column < end && column + i < a->columns;) {
        acc_t factor = conjugate_if(x->is_conjugate, read_element(address_in(x, column + i), ACC_TYPE));
        int64_t diagonal = diagonal_of(a, row, column + i);
        if (diagonal == 0 && a->has_unit_diagonal) {
            total = add(total, factor);
        } else if (!is_zero(factor) && is_stored(a, diagonal)) {
            acc_t element = read_element(address_of(a, start, row, column + i), ACC_TYPE);
            total = multiply_add(conjugate_if(a->view.is_conjugate, element), factor, total);
        }
        i = (i + 1) % width;
        column += i ? 0 : step;
    }
    return total;
}

/* Visits only the columns that the tile has stored, so a band costs what its width does. */
INLINE void add_side(const croc_product_args *args, const croc_matrix *a, product *work, traversal order, shape s) {
    const croc_teams *teams = &args->teams;
    int64_t width = columns_in(s);
    int64_t main = diagonal_of(a, work->tile_row, 0);
    int64_t first = (most(main - a->below, 0) & -(order == ACROSS ? width : 1)) + work->me.part * args->span;
    int64_t end = least(main + (rows_in(s) << teams->row_bits) + a->above, a->columns);
    end = least(end, first + args->span);
    uint64_t start = start_of(&a->view, work->me.batch);
    for (int64_t column = first + work->me.column_lane * width; column < end; column += width << teams->column_bits) {
        patch p = locate_patch(a, start, work->row, opaque_index(column, a->columns), s);
        acc_t column_sums[LINES] = {0};
        if (order != FOLDED && p.is_whole) {
            add_patch(a, &p, work, order, true, column_sums);
        } else {
            add_patch(a, &p, work, order, false, column_sums);
        }
#if HAS_WARPS
        if (order == MIRRORED) {
            write_column_sums(a, work, column, column_sums);
        }
#endif
    }
    /* Only a sum that is not finite can depend on whether zeros are skipped. */
    if (order <= ACROSS && s.type == ACC_TYPE && a->skips_zeros) {
        uint32_t spoiled = 0;
#pragma unroll
        for (int32_t i = 0; i < rows_in(s); i++) {
            spoiled |= (uint32_t)!is_finite(work->sums[i]) << i;
        }
        for (int32_t row = 0; __builtin_expect(spoiled >> row != 0, false); row++) {
            acc_t total =
                terms_skipping_zeros_of_x(a, start, &work->x, work->row + row, first + work->me.column_lane * width,
                                          end, width, width << teams->column_bits);
#pragma unroll
            for (int32_t i = 0; i < rows_in(s); i++) {
                work->sums[i] = i == row ? total : work->sums[i];
            }
        }
    }
}

INLINE void add_sides(const croc_product_args *args, product *work, traversal order) {
    const croc_matrix *a = &args->sides[0];
    bool may_be_narrow = (uint32_t)ACC_TYPE == CROC_F32 && (order == DOWN || order == ACROSS);
    if (may_be_narrow && a->view.type == CROC_F16) {
        add_side(args, a, work, order, (shape){LINES, RUN, order == ACROSS, CROC_F16});
    } else if (may_be_narrow && a->view.type == CROC_BF16) {
        add_side(args, a, work, order, (shape){LINES, RUN, order == ACROSS, CROC_BF16});
    } else {
        add_side(args, a, work, order, (shape){LINES, RUN, order == ACROSS, ACC_TYPE});
    }
    if (order == FOLDED) {
        add_side(args, &args->sides[1], work, order, (shape){RUN, LINES, true, ACC_TYPE});
    }
}

INLINE void share_sums(SHARED thread_sums *scratch, const acc_t sums[], int32_t count) {
#pragma unroll
    for (int32_t i = 0; i < count; i++) {
        scratch[i][thread_id()] = sums[i];
    }
}

/* Leaves each row's total in the first column lane. Every thread has finished reading by the first barrier. */
INLINE void reduce_sums(const croc_product_args *args, SHARED thread_sums *scratch, const coordinates *me, bool is_live,
                        acc_t sums[], int32_t count) {
    if (args->teams.column_bits == 0 && !args->is_in_place) {
        return;
    }
    if (is_live) {
        share_sums(scratch, sums, count);
    }
    barrier();
    for (uint32_t gap = 1U << args->teams.column_bits >> 1; gap > 0; gap /= 2) {
        if (is_live && me->column_lane < gap) {
#pragma unroll
            for (int32_t i = 0; i < count; i++) {
                sums[i] = add(sums[i], scratch[i][thread_id() + (gap << args->teams.row_bits)]);
            }
            share_sums(scratch, sums, count);
        }
        barrier();
    }
}

INLINE void write_y(const croc_product_args *args, int64_t batch, int64_t row, acc_t alpha, const acc_t sums[],
                    int32_t count, uint32_t type) {
    acc_t beta = read_value(&args->beta, batch);
    if (is_zero(alpha) && is_one(beta)) {
        return;
    }
    const vector y = open_vector(&args->y, batch, args->sides[0].rows);
    acc_t old[LINES] = {0};
    if (!is_zero(beta)) {
        read_entries(&y, row, count, type, false, old);
    }
    uint64_t address = address_in(&y, row);
    int32_t left = clamped(y.length - row, 0, count);
#pragma unroll
    for (int32_t i = 0; i < count; i++) {
        if (i < left) {
            acc_t value = scale(alpha, sums[i]);
            write_element(address + (uint64_t)i * y.stride, type,
                          is_zero(beta) ? value : add(value, scale(beta, old[i])));
        }
    }
}

/* Only an f32 accumulator has a narrower y. */
INLINE uint32_t type_of_y(const croc_product_args *args) {
    return (uint32_t)ACC_TYPE == CROC_F32 ? args->y.type : ACC_TYPE;
}

INLINE void multiply_vector(const croc_product_args *args, SHARED thread_sums *scratch, traversal order) {
    int32_t height = order == ACROSS ? LINES : RUN;
    int64_t rows = args->sides[0].rows;
    product work = {.me = locate_thread(&args->teams)};
    int64_t batch = work.me.batch;
    work.tile_row = work.me.tile * height << args->teams.row_bits;
    work.row = work.tile_row + work.me.row_lane * (int64_t)height;
    bool is_live = batch < args->teams.batches && work.row < rows;
    /* A warp shuffles its sums by column, so all its lanes must take part. */
    bool takes_part = is_live || (order == MIRRORED && work.tile_row < rows);
    acc_t alpha = takes_part ? read_value(&args->alpha, batch) : from_real(0);
    if (!is_zero(alpha)) {
        work.x = open_vector(&args->x, batch, args->sides[0].columns);
        if (order == MIRRORED) {
            read_entries(&work.x, work.row, RUN, ACC_TYPE, false, work.x_of_rows);
            work.tile_slot = address_in_slot(args, batch, args->first_tile_slot + work.me.tile, 0);
        }
        add_sides(args, &work, order);
    }
    reduce_sums(args, scratch, &work.me, is_live, work.sums, height);
    if (!is_live || work.me.column_lane != 0) {
        return;
    }
    if (order != MIRRORED && !args->slots) {
        write_y(args, batch, work.row, alpha, work.sums, height, type_of_y(args));
        return;
    }
    uint64_t address = address_in_slot(args, batch, args->first_part_slot + work.me.part, work.row);
#pragma unroll
    for (int32_t i = 0; i < height; i++) {
        if (work.row + i < rows) {
            write_element(address + (uint64_t)i * sizeof(acc_t), ACC_TYPE, work.sums[i]);
        }
    }
}

KERNEL croc_product_down(const croc_product_args args) {
    SHARED_STORAGE thread_sums scratch[LINES];
    multiply_vector(&args, scratch, DOWN);
}

KERNEL croc_product_across(const croc_product_args args) {
    SHARED_STORAGE thread_sums scratch[LINES];
    multiply_vector(&args, scratch, ACROSS);
}

#if HAS_WARPS

/* Reads a triangle once, for both its uses. The workgroup is one team, with a warp along the rows. */
KERNEL croc_product_mirrored(const croc_product_args args) {
    SHARED_STORAGE thread_sums scratch[LINES];
    multiply_vector(&args, scratch, MIRRORED);
}

#endif

/* Reads a triangle twice, and needs no workspace. */
KERNEL croc_product_folded(const croc_product_args args) {
    SHARED_STORAGE thread_sums scratch[LINES];
    multiply_vector(&args, scratch, FOLDED);
}

/* Sums the slots, which the team takes as the columns of a matrix. A thread has one row. */
KERNEL croc_gather(const croc_product_args args) {
    SHARED_STORAGE thread_sums scratch[1];
    coordinates me = locate_thread(&args.teams);
    int64_t row = (me.tile << args.teams.row_bits) + me.row_lane;
    bool is_live = me.batch < args.teams.batches && row < args.sides[0].rows;
    acc_t alpha = is_live ? read_value(&args.alpha, me.batch) : from_real(0);
    int64_t own_tile = args.first_tile_slot + row / (WARP * (int64_t)RUN);
    int64_t first = args.has_tile_slots && args.first_part_slot ? own_tile : 0;
    int64_t end = args.has_tile_slots && args.first_tile_slot ? own_tile + 1 : args.slots;
    int64_t lanes = 1 << args.teams.column_bits;
    acc_t total = from_real(0);
    for (int64_t slot = first + me.column_lane; slot < end && !is_zero(alpha); slot += lanes * LINES) {
        uint64_t address = address_in_slot(&args, me.batch, opaque_index(slot, args.slots), row);
        acc_t terms[LINES] = {0};
#pragma unroll
        for (int64_t i = 0; i < LINES; i++) {
            if (slot + i * lanes < end) {
                terms[i] = read_element(address + (uint64_t)(i * lanes * args.sides[0].rows) * sizeof(acc_t), ACC_TYPE);
            }
        }
#pragma unroll
        for (uint32_t i = 0; i < LINES; i++) {
            total = add(total, terms[i]);
        }
    }
    reduce_sums(&args, scratch, &me, is_live, &total, 1);
    if (is_live && me.column_lane == 0) {
        write_y(&args, me.batch, row, alpha, &total, 1, type_of_y(&args));
    }
}

#endif
