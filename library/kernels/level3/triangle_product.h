/* trmm in one launch, for problems so short that the launches around a GEMM would count. It reads the triangle where it
 * lies, and each tile stops at the diagonal.
 *
 * The mainloop is real. A complex element of A becomes the block [re -im; im re] in shared memory, and one of B a
 * column of its two parts. There are two stages there, and the loads of the next two wait in registers. */
#ifndef CROC_TRIANGLE_PRODUCT_H
#define CROC_TRIANGLE_PRODUCT_H

#include "tile.h"

#if HAS_WARPS

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
#define HAS_MMA 1
typedef double factor;
#else
#define HAS_MMA 0
typedef real factor;
#endif

enum {
    PARTS = 1 + IS_COMPLEX,
    WARP = 32,
    WARP_ROWS = 32, /* a warp's part of a tile, in each quarter of which a thread has 2 by 2 sums */
    WARP_COLUMNS = 16,
    QUARTERS = 4,
    GRAIN = 8, /* of k, that a warp multiplies at a time */
    PADDING = 2,
    STAGE_AREA = CROC_LARGE_TRIANGLE_TILE * 2 * GRAIN,
    MOST_LOADS = STAGE_AREA / THREADS / PARTS,
    STAGE_ROOM = STAGE_AREA + STAGE_AREA / CROC_SMALL_TRIANGLE_TILE * PADDING
};

/* A vector, since a struct would be loaded in pieces. */
typedef factor pair __attribute__((vector_size(2 * sizeof(factor))));

/* Two stages of A and of B, and in the end the sums. Each kernel's tile is square, and `side` real numbers wide. */
SHARED_STORAGE factor staged[2][2][STAGE_ROOM];

/* A stage of A, or of B's transpose: `height` lines of `depth` elements along k. It is constant, and folds into the
 * code. */
typedef struct {
    uint32_t side, height, depth;
    bool is_left;
} stage_shape;

INLINE stage_shape shape_of(uint32_t side, bool is_left) {
    return (stage_shape){side, is_left ? side / PARTS : side, STAGE_AREA / side / PARTS, is_left};
}

/* In shared memory A has neighbouring rows together, and B pairs of k, as the tensor cores take them. */
INLINE uint32_t slot_of(stage_shape shape, uint32_t line, uint32_t k) {
    uint32_t pitch = shape.side + PADDING;
    return shape.is_left ? k * pitch + line : (k / 2 * pitch + line) * 2 + k % 2;
}

typedef struct {
    uint32_t first, count;
} stretch;

/* The columns of a triangle's row that are read. */
INLINE stretch stored_in_row(const croc_matrix *a, uint32_t row) {
    uint32_t first = a->above ? row + a->has_unit_diagonal : 0;
    return (stretch){first, (a->above ? (uint32_t)a->columns : row + !a->has_unit_diagonal) - first};
}

typedef struct {
    place at;
    bool is_conjugate;
    uint64_t address, line_step, k_step; /* the steps lead to the thread's next elements */
    uint32_t slot;                       /* of its first element, in a stage */
    stretch wanted[2];                   /* the k that are read, in each of the thread's lines */
    uint32_t one_at;                     /* the k of the first line's unit diagonal */
} feeder;

/* The value, unchanged. A compiler cannot see through this, and so does not work it out again in each step. */
INLINE uint32_t pinned(uint32_t value) {
    return shuffle_xor_word(value, 0);
}

/* Neighbours lie along the shorter stride. A thread's elements are a TILE of lines or LINES of k apart. */
INLINE place place_among(uint32_t height, bool is_across) {
    uint32_t lines = height < TILE ? height : TILE, run = THREADS / lines;
    return is_across ? (place){thread_id() / run, thread_id() % run}
                     : (place){thread_id() % lines, thread_id() / lines};
}

INLINE uint32_t lines_of_thread(uint32_t height) {
    return height > TILE ? height / TILE : 1;
}

INLINE feeder open_feeder(stage_shape shape, const croc_view *view, uint64_t start, uint32_t first_k) {
    const place at = place_among(shape.height, is_row_major(view) == shape.is_left);
    uint64_t line_stride = (uint64_t)(shape.is_left ? view->at.row_stride : view->at.column_stride);
    uint64_t k_stride = (uint64_t)(shape.is_left ? view->at.column_stride : view->at.row_stride);
    return (feeder){at,
                    view->is_conjugate,
                    start + at.row * line_stride + (first_k + at.column) * k_stride,
                    TILE * line_stride,
                    (shape.height < TILE ? shape.depth : LINES) * k_stride,
                    pinned(slot_of(shape, at.row * (shape.side / shape.height), at.column * PARTS)),
                    .one_at = 1U << 31};
}

/* Starts the loads of the stage at k. What is not read is 0. The constant `is_whole` says that all is read. */
INLINE void fetch(feeder *from, stage_shape shape, uint32_t k, bool is_whole, acc_t loaded[MOST_LOADS]) {
    uint32_t lines = lines_of_thread(shape.height);
#pragma unroll
    for (uint32_t i = 0; i < shape.height * shape.depth / THREADS; i++) {
        uint32_t own_k = k + from->at.column + i / lines * LINES, line = i % lines;
        loaded[i] = from_real(shape.is_left && own_k == from->one_at + line * TILE ? 1 : 0);
        if (is_whole || own_k - from->wanted[line].first < from->wanted[line].count) {
            loaded[i] = read_element(from->address + line * from->line_step, ACC_TYPE);
        }
        from->address += line == lines - 1 ? from->k_step : 0;
    }
}

INLINE void share(const feeder *from, stage_shape shape, const acc_t loaded[MOST_LOADS], SHARED factor *stage) {
    uint32_t lines = lines_of_thread(shape.height);
#pragma unroll
    for (uint32_t i = 0; i < shape.height * shape.depth / THREADS; i++) {
        acc_t value = conjugate_if(from->is_conjugate, loaded[i]);
        const pair parts = {real_part(value), imaginary_part(value)};
        SHARED factor *to = stage + from->slot + slot_of(shape, i % lines * TILE, i / lines * LINES * PARTS);
        if (IS_COMPLEX) {
            *(SHARED pair *)to = parts;
        } else {
            *to = parts[0];
        }
        if (IS_COMPLEX && shape.is_left) {
            *(SHARED pair *)(to + slot_of(shape, 0, 1)) = (pair){-parts[1], parts[0]};
        }
    }
}

/* Where a warp works. In a small tile, several share each part and take turns along k. */
typedef struct {
    uint32_t row, column, turn;
} warp_place;

INLINE uint32_t turns_in(uint32_t side) {
    return THREADS / WARP * WARP_ROWS * WARP_COLUMNS / side / side;
}

INLINE warp_place locate_warp(uint32_t side) {
    uint32_t warp = thread_id() / WARP, down = side / WARP_ROWS, across = side / WARP_COLUMNS;
    return (warp_place){warp / across % down * WARP_ROWS, warp % across * WARP_COLUMNS, warp / down / across};
}

/* Lane 4 g + t has the sums of rows 2 g and 2 g + 1 in each half of its warp's part, and of columns 2 t and 2 t + 1 in
 * each half. On the tensor cores it reads the k from 2 t, and column g. Returns where its reads of A and B start. */
INLINE place first_reads(uint32_t side) {
    const warp_place own = locate_warp(side);
    uint32_t g = thread_id() % WARP / 4, t = thread_id() % 4, k = own.turn * GRAIN + HAS_MMA * 2 * t;
    return (place){pinned(slot_of(shape_of(side, true), own.row + 2 * g, k)),
                   pinned(slot_of(shape_of(side, false), own.column + (HAS_MMA ? g : 2 * t), k))};
}

/* Adds the products of two k to two rows of two columns. On the tensor cores, the warp's lanes have the other six k. */
INLINE void multiply_pairs(const pair rows[2], SHARED const pair *columns, pair sums[2]) {
#if HAS_MMA
    double d[] = {sums[0][0], sums[1][0], sums[0][1], sums[1][1]};
    __asm__ volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
                     "{%0, %1, %2, %3};"
                     : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
                     : "d"(rows[0][0]), "d"(rows[0][1]), "d"(rows[1][0]), "d"(rows[1][1]), "d"((*columns)[0]),
                       "d"((*columns)[1]));
    sums[0] = (pair){d[0], d[2]};
    sums[1] = (pair){d[1], d[3]};
#else
#pragma unroll
    for (uint32_t j = 0; j < 2; j++) {
        sums[j] += rows[0] * columns[j][0];
        sums[j] += rows[1] * columns[j][1];
    }
#endif
}

INLINE void multiply_stage(uint32_t side, uint32_t stage, place reads, pair sums[QUARTERS][2]) {
    const stage_shape left = shape_of(side, true), right = shape_of(side, false);
    SHARED const factor *a = staged[stage][0] + reads.row, *b = staged[stage][1] + reads.column;
#pragma unroll
    for (uint32_t k = 0; k < STAGE_AREA / side / turns_in(side); k += HAS_MMA ? GRAIN : 2) {
#pragma unroll
        for (uint32_t i = 0; i < QUARTERS; i++) {
            uint32_t row = i / 2 * WARP_ROWS / 2, column = i % 2 * WARP_COLUMNS / 2;
            const pair rows[] = {*(SHARED const pair *)&a[slot_of(left, row, k)],
                                 *(SHARED const pair *)&a[slot_of(left, row, k + 1)]};
            multiply_pairs(rows, (SHARED const pair *)&b[slot_of(right, column, k)], sums[i]);
        }
    }
}

typedef struct {
    feeder a, b;
    place reads;
    stretch steps; /* the k at which the warp has more than zeros to multiply */
    acc_t of_a[2][MOST_LOADS], of_b[2][MOST_LOADS];
} pipeline;

/* Multiplies the two stages from k, and fetches the two after them. */
INLINE void take_two_steps(pipeline *all, uint32_t side, uint32_t k, bool fetches_whole, pair sums[QUARTERS][2]) {
    const stage_shape left = shape_of(side, true), right = shape_of(side, false);
#pragma unroll
    for (uint32_t stage = 0; stage < 2; stage++) {
        share(&all->a, left, all->of_a[stage], staged[stage][0]);
        share(&all->b, right, all->of_b[stage], staged[stage][1]);
        fetch(&all->a, left, k + (2 + stage) * left.depth, fetches_whole, all->of_a[stage]);
        fetch(&all->b, right, k + (2 + stage) * left.depth, fetches_whole, all->of_b[stage]);
        barrier();
        if (fetches_whole || k + stage * left.depth - all->steps.first < all->steps.count) {
            multiply_stage(side, stage, all->reads, sums);
        }
    }
}

typedef struct {
    int64_t batch;
    uint32_t top, left;
} tile_corner;

INLINE void sum_terms(const croc_tile_product_args *args, tile_corner corner, uint32_t side, pair sums[QUARTERS][2]) {
    const croc_matrix *triangle = &args->a;
    uint32_t order = (uint32_t)triangle->rows, columns = (uint32_t)args->c.columns, bottom = corner.top + side / PARTS;
    uint32_t first = triangle->above ? corner.top : 0, end = triangle->above || bottom > order ? order : bottom;
    const stage_shape left = shape_of(side, true), right = shape_of(side, false);
    uint64_t a_start = address_of(triangle, start_of(&triangle->view, corner.batch), corner.top, 0);
    uint64_t b_start = start_of(&args->b, corner.batch) + distance(&args->b, 0, corner.left);
    pipeline all = {open_feeder(left, &triangle->view, a_start, first), open_feeder(right, &args->b, b_start, first),
                    .reads = first_reads(side)};
    const warp_place own = locate_warp(side);
    uint32_t own_top = corner.top + own.row / PARTS, own_end = triangle->above ? order : own_top + WARP_ROWS / PARTS;
    if (own_top < order && corner.left + own.column < columns) {
        all.steps.first = triangle->above ? own_top : 0;
        all.steps.count = own_end - all.steps.first;
    }
    all.a.one_at = triangle->has_unit_diagonal ? corner.top + all.a.at.row : all.a.one_at;
#pragma unroll
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t row = corner.top + all.a.at.row + i * TILE;
        all.a.wanted[i] = row < order ? stored_in_row(triangle, row) : (stretch){0};
        all.b.wanted[i] = (stretch){0, corner.left + all.b.at.row + i * TILE < columns ? end : 0};
    }
#pragma unroll
    for (uint32_t stage = 0; stage < 2; stage++) {
        fetch(&all.a, left, first + stage * left.depth, false, all.of_a[stage]);
        fetch(&all.b, right, first + stage * left.depth, false, all.of_b[stage]);
    }
    /* Off the diagonal and the edges, the loads need no checks. */
    bool is_inside = bottom <= order && corner.left + side <= columns;
    uint32_t whole_first = triangle->above ? bottom : 0, whole_end = triangle->above ? end : corner.top;
    whole_end = is_inside ? whole_end : 0;
#pragma unroll 1
    for (uint32_t k = first; k < end; k += 2 * left.depth) {
#pragma unroll 1
        for (; k + 2 * left.depth >= whole_first && k + 4 * left.depth <= whole_end; k += 2 * left.depth) {
            take_two_steps(&all, side, k, true, sums);
        }
        take_two_steps(&all, side, k, false, sums);
    }
    barrier();
}

/* alpha times a row of the triangle times a column of B, without the skipped zeros. */
INLINE acc_t stored_row_times(const croc_tile_product_args *args, int64_t batch, uint32_t row, uint32_t column,
                              acc_t alpha) {
    const scaling by = scaling_by(args->skipped_zeros, alpha);
    const croc_view *a = &args->a.view, *b = &args->b;
    const stretch terms = stored_in_row(&args->a, row);
    uint64_t b_column = start_of(b, batch) + distance(b, 0, column);
    acc_t sum = from_real(0);
    if (args->a.has_unit_diagonal) {
        acc_t own = read_operand(b, b_column + distance(b, row, 0));
        sum = args->skipped_zeros & CROC_ZEROS_OF_B && is_zero(own) ? own : multiply_by_real(by.of_terms, own);
    }
    sum = add_terms(args->skipped_zeros, by.of_terms,
                    row_from(a, address_of(&args->a, start_of(a, batch), row, terms.first)),
                    column_from(b, b_column + distance(b, terms.first, 0)), terms.count, sum);
    return scale(by.of_sum, sum);
}

/* The sums go through shared memory, where the turns are added and the threads line up with C. */
INLINE void write_sums(const croc_tile_product_args *args, tile_corner corner, uint32_t side, acc_t alpha,
                       pair sums[QUARTERS][2]) {
    const warp_place own = locate_warp(side);
    uint32_t pitch = side + PADDING, height = side / PARTS, lines = lines_of_thread(height);
    SHARED factor *all = (SHARED factor *)staged;
#pragma unroll
    for (uint32_t i = 0; i < 2 * QUARTERS; i++) {
        uint32_t column = own.turn * side + own.column + i / 2 % 2 * WARP_COLUMNS / 2 + thread_id() % 4 * 2 + i % 2;
        *(SHARED pair *)&all[column * pitch + own.row + i / 4 * WARP_ROWS / 2 + thread_id() % WARP / 4 * 2] =
            sums[i / 2][i % 2];
    }
    barrier();
    const croc_matrix *c = &args->c;
    const place at = place_among(height, is_row_major(&c->view));
    uint64_t start = address_of(c, start_of(&c->view, corner.batch), corner.top, corner.left);
    uint32_t spoiled = 0, across = THREADS * lines / height;
#pragma unroll
    for (uint32_t i = 0; i < height * side / THREADS; i++) {
        uint32_t row = at.row + i % lines * TILE, column = at.column + i / lines * across;
        factor re = 0, im = 0;
#pragma unroll
        for (uint32_t turn = 0; turn < turns_in(side); turn++) {
            re += all[(turn * side + column) * pitch + row * PARTS];
            im += all[(turn * side + column) * pitch + row * PARTS + IS_COMPLEX];
        }
        if (corner.top + row < (uint32_t)c->rows && corner.left + column < (uint32_t)c->columns) {
            acc_t value = scale(alpha, from_parts((real)re, (real)im));
            write_element(start + distance(&c->view, row, column), ACC_TYPE, value);
            spoiled |= (uint32_t)has_nan(value) << i;
        }
    }
    /* A NaN may be one that a zero made. */
    for (; spoiled; spoiled &= spoiled - 1) {
        uint32_t i = (uint32_t)__builtin_ctz(spoiled);
        uint32_t row = at.row + i % lines * TILE, column = at.column + i / lines * across;
        write_element(start + distance(&c->view, row, column), ACC_TYPE,
                      stored_row_times(args, corner.batch, corner.top + row, corner.left + column, alpha));
    }
}

/* The longest rows come first. */
INLINE void multiply_triangle(const croc_tile_product_args *args, uint32_t side) {
    task work = begin(&args->grid);
    uint32_t rank = divide((uint32_t)work.item, args->tile_columns);
    const tile_corner corner = {work.batch,
                                (args->a.above ? rank : (uint32_t)args->tile_rows - 1 - rank) * (side / PARTS),
                                ((uint32_t)work.item - rank * args->tile_columns.value) * side};
    acc_t alpha = read_value(&args->alpha, work.batch);
    pair sums[QUARTERS][2] = {0};
    if (!is_zero(alpha)) {
        sum_terms(args, corner, side, sums);
    }
    write_sums(args, corner, side, alpha, sums);
}

KERNEL croc_small_triangle_product(const croc_tile_product_args args) {
    multiply_triangle(&args, CROC_SMALL_TRIANGLE_TILE);
}

KERNEL croc_large_triangle_product(const croc_tile_product_args args) {
    multiply_triangle(&args, CROC_LARGE_TRIANGLE_TILE);
}

#endif
#endif
