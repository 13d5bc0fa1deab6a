/* A matrix times a vector. Each thread sums patches of the same rows, and the team then joins its threads' sums. */
#ifndef CROC_PRODUCT_H
#define CROC_PRODUCT_H

#include "patch.h"

/* There is a kernel for each. */
typedef enum {
    DOWN,     /* columns are contiguous */
    ACROSS,   /* rows are */
    MIRRORED, /* down, and each element also counts for its mirror image */
    FOLDED    /* down the first side, and then across the second */
} walk;

typedef sum thread_sums[THREADS];

typedef struct {
    seat me;
    int64_t tile_row, row;
    vector x;
    sum sums[LINES];    /* one a row of the patch */
    sum x_of_rows[RUN]; /* for MIRRORED */
    uint64_t tile_slot; /* likewise */
} product;

INLINE uint64_t address_in_slot(const croc_product_args *args, int64_t batch, int64_t slot, int64_t row) {
    return args->workspace + (uint64_t)((batch * args->slots + slot) * args->sides[0].rows + row) * sizeof(sum);
}

/* Adds x itself for a unit diagonal, whose imaginary 0 would spread an infinite part to the other, and removes that
 * diagonal from the patch. */
INLINE void add_unit_terms(patch *p, const sum x[], sum sums[]) {
    const shape s = p->shape;
#pragma unroll
    for (int32_t i = 0; i < AREA; i++) {
        int32_t row = s.is_turned ? i / s.run : i % s.run;
        sums[row] = has_bit(p->diagonal, i) ? add(sums[row], x[s.is_turned ? i % s.run : i / s.run]) : sums[row];
    }
    p->present &= ~p->diagonal;
}

/* An absent element is skipped, not taken as 0, since 0 times an infinite x would be NaN. */
INLINE void add_patch(const croc_matrix *a, patch *p, product *work, walk way, bool is_whole, sum column_sums[LINES]) {
    const shape s = p->shape;
    sum x[LINES];
    read_entries(&work->x, p->column, columns_in(s), s.type, is_whole, x);
    read_patch(a, p, is_whole);
    if (IS_COMPLEX && !is_whole && (way == DOWN || way == ACROSS) && a->has_unit_diagonal && p->diagonal) {
        add_unit_terms(p, x, work->sums);
    }
#pragma unroll
    for (int32_t i = 0; i < AREA; i++) {
        int32_t row = s.is_turned ? i / s.run : i % s.run;
        int32_t column = s.is_turned ? i % s.run : i / s.run;
        sum value = conjugate_if(a->view.is_conjugate, p->values[i]);
        sum next = multiply_add(value, x[column], work->sums[row]);
        work->sums[row] = is_whole || has_bit(p->present, i) ? next : work->sums[row];
        if (way == MIRRORED) {
            value = conjugate_if(a->mirror == CROC_HERMITIAN, value);
            next = multiply_add(value, work->x_of_rows[row], column_sums[column]);
            column_sums[column] = is_whole || has_bit(p->present & ~p->diagonal, i) ? next : column_sums[column];
        }
    }
}

#if HAS_WARPS

INLINE void write_column_sums(const croc_matrix *a, const product *work, int64_t column, sum sums[LINES]) {
    uint32_t lane = work->me.row_lane;
    sum_each_over_warp(sums, LINES, lane);
    column += lane / (WARP / LINES);
    if (lane % (WARP / LINES) == 0 && column < a->columns) {
        write_element(work->tile_slot + (uint64_t)column * sizeof(sum), SUM_TYPE, sums[0]);
    }
}

#endif

/* Visits only the columns that the tile has stored, so a band costs what its width does. */
INLINE void add_side(const croc_product_args *args, const croc_matrix *a, product *work, walk way, shape s) {
    const croc_teams *teams = &args->teams;
    int64_t width = columns_in(s);
    int64_t main = diagonal_of(a, work->tile_row, 0);
    int64_t first = (most(main - a->below, 0) & -(way == ACROSS ? width : 1)) + work->me.part * args->span;
    int64_t end = least(main + (rows_in(s) << teams->row_bits) + a->above, a->columns);
    end = least(end, first + args->span);
    uint64_t start = start_of(&a->view, work->me.batch);
    for (int64_t column = first + work->me.column_lane * width; column < end; column += width << teams->column_bits) {
        patch p = locate_patch(a, start, work->row, veiled(column, a->columns), s);
        sum column_sums[LINES] = {0};
        if (way != FOLDED && p.is_whole) {
            add_patch(a, &p, work, way, true, column_sums);
        } else {
            add_patch(a, &p, work, way, false, column_sums);
        }
#if HAS_WARPS
        if (way == MIRRORED) {
            write_column_sums(a, work, column, column_sums);
        }
#endif
    }
}

INLINE void add_sides(const croc_product_args *args, product *work, walk way) {
    const croc_matrix *a = &args->sides[0];
    bool may_be_narrow = (uint32_t)SUM_TYPE == CROC_F32 && (way == DOWN || way == ACROSS);
    if (may_be_narrow && a->view.type == CROC_F16) {
        add_side(args, a, work, way, (shape){LINES, RUN, way == ACROSS, CROC_F16});
    } else if (may_be_narrow && a->view.type == CROC_BF16) {
        add_side(args, a, work, way, (shape){LINES, RUN, way == ACROSS, CROC_BF16});
    } else {
        add_side(args, a, work, way, (shape){LINES, RUN, way == ACROSS, SUM_TYPE});
    }
    if (way == FOLDED) {
        add_side(args, &args->sides[1], work, way, (shape){RUN, LINES, true, SUM_TYPE});
    }
}

INLINE void publish_sums(SHARED thread_sums *board, const sum sums[], int32_t count) {
#pragma unroll
    for (int32_t i = 0; i < count; i++) {
        board[i][thread_id()] = sums[i];
    }
}

/* Leaves each row's total in the first column lane. Every thread has finished reading by the first barrier. */
INLINE void join_sums(const croc_product_args *args, SHARED thread_sums *board, const seat *me, bool is_live,
                      sum sums[], int32_t count) {
    if (args->teams.column_bits == 0 && !args->is_in_place) {
        return;
    }
    if (is_live) {
        publish_sums(board, sums, count);
    }
    barrier();
    for (uint32_t gap = 1U << args->teams.column_bits >> 1; gap > 0; gap /= 2) {
        if (is_live && me->column_lane < gap) {
#pragma unroll
            for (int32_t i = 0; i < count; i++) {
                sums[i] = add(sums[i], board[i][thread_id() + (gap << args->teams.row_bits)]);
            }
            publish_sums(board, sums, count);
        }
        barrier();
    }
}

INLINE void write_y(const croc_product_args *args, int64_t batch, int64_t row, sum alpha, const sum sums[],
                    int32_t count, uint32_t type) {
    sum beta = read_value(&args->beta, batch);
    if (is_zero(alpha) && is_one(beta)) {
        return;
    }
    const vector y = open_vector(&args->y, batch, args->sides[0].rows);
    sum old[LINES] = {0};
    if (!is_zero(beta)) {
        read_entries(&y, row, count, type, false, old);
    }
    uint64_t address = address_in(&y, row);
    int32_t left = clamped(y.length - row, 0, count);
#pragma unroll
    for (int32_t i = 0; i < count; i++) {
        if (i < left) {
            sum value = scale(alpha, sums[i]);
            write_element(address + (uint64_t)i * y.stride, type,
                          is_zero(beta) ? value : add(value, scale(beta, old[i])));
        }
    }
}

/* Only f32 sums have a narrower y. */
INLINE uint32_t type_of_y(const croc_product_args *args) {
    return (uint32_t)SUM_TYPE == CROC_F32 ? args->y.type : SUM_TYPE;
}

INLINE void multiply_vector(const croc_product_args *args, SHARED thread_sums *board, walk way) {
    int32_t height = way == ACROSS ? LINES : RUN;
    int64_t rows = args->sides[0].rows;
    product work = {.me = take_seat(&args->teams)};
    int64_t batch = work.me.batch;
    work.tile_row = work.me.tile * height << args->teams.row_bits;
    work.row = work.tile_row + work.me.row_lane * (int64_t)height;
    bool is_live = batch < args->teams.batches && work.row < rows;
    /* A warp exchanges its sums by column, so all of it must walk. */
    bool walks = is_live || (way == MIRRORED && work.tile_row < rows);
    sum alpha = walks ? read_value(&args->alpha, batch) : from_real(0);
    if (!is_zero(alpha)) {
        work.x = open_vector(&args->x, batch, args->sides[0].columns);
        if (way == MIRRORED) {
            read_entries(&work.x, work.row, RUN, SUM_TYPE, false, work.x_of_rows);
            work.tile_slot = address_in_slot(args, batch, args->first_tile_slot + work.me.tile, 0);
        }
        add_sides(args, &work, way);
    }
    join_sums(args, board, &work.me, is_live, work.sums, height);
    if (!is_live || work.me.column_lane != 0) {
        return;
    }
    if (way != MIRRORED && !args->slots) {
        write_y(args, batch, work.row, alpha, work.sums, height, type_of_y(args));
        return;
    }
    uint64_t address = address_in_slot(args, batch, args->first_part_slot + work.me.part, work.row);
#pragma unroll
    for (int32_t i = 0; i < height; i++) {
        if (work.row + i < rows) {
            write_element(address + (uint64_t)i * sizeof(sum), SUM_TYPE, work.sums[i]);
        }
    }
}

KERNEL croc_product_down(const croc_product_args args) {
    SHARED_STORAGE thread_sums board[LINES];
    multiply_vector(&args, board, DOWN);
}

KERNEL croc_product_across(const croc_product_args args) {
    SHARED_STORAGE thread_sums board[LINES];
    multiply_vector(&args, board, ACROSS);
}

#if HAS_WARPS

/* Reads a triangle once, for both its uses. The workgroup is one team, with a warp along the rows. */
KERNEL croc_product_mirrored(const croc_product_args args) {
    SHARED_STORAGE thread_sums board[LINES];
    multiply_vector(&args, board, MIRRORED);
}

#endif

/* Reads a triangle twice, and needs no workspace. */
KERNEL croc_product_folded(const croc_product_args args) {
    SHARED_STORAGE thread_sums board[LINES];
    multiply_vector(&args, board, FOLDED);
}

/* Sums the slots, which the team takes as the columns of a matrix. A thread has one row. */
KERNEL croc_gather(const croc_product_args args) {
    SHARED_STORAGE thread_sums board[1];
    seat me = take_seat(&args.teams);
    int64_t row = (me.tile << args.teams.row_bits) + me.row_lane;
    bool is_live = me.batch < args.teams.batches && row < args.sides[0].rows;
    sum alpha = is_live ? read_value(&args.alpha, me.batch) : from_real(0);
    int64_t own_tile = args.first_tile_slot + row / (WARP * (int64_t)RUN);
    int64_t first = args.has_tile_slots && args.first_part_slot ? own_tile : 0;
    int64_t end = args.has_tile_slots && args.first_tile_slot ? own_tile + 1 : args.slots;
    int64_t lanes = 1 << args.teams.column_bits;
    sum total = from_real(0);
    for (int64_t slot = first + me.column_lane; slot < end && !is_zero(alpha); slot += lanes * LINES) {
        uint64_t address = address_in_slot(&args, me.batch, veiled(slot, args.slots), row);
        sum terms[LINES] = {0};
#pragma unroll
        for (int64_t i = 0; i < LINES; i++) {
            if (slot + i * lanes < end) {
                terms[i] = read_element(address + (uint64_t)(i * lanes * args.sides[0].rows) * sizeof(sum), SUM_TYPE);
            }
        }
#pragma unroll
        for (uint32_t i = 0; i < LINES; i++) {
            total = add(total, terms[i]);
        }
    }
    join_sums(&args, board, &me, is_live, &total, 1);
    if (is_live && me.column_lane == 0) {
        write_y(&args, me.batch, row, alpha, &total, 1, type_of_y(&args));
    }
}

#endif
