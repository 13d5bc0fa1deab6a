/* What Level 3 needs beside GEMM: small structured products, the leaves of triangular solves, and scalars. */
#include "access.h"
#include "level3_args.h"

enum {
    TILE = CROC_LEVEL3_TILE,
    LINES = THREADS / TILE,
    FRAGMENT = TILE / LINES,
    BLOCK = 2, /* a thread of a product accumulates BLOCK by BLOCK elements */
    GROUPS = CROC_PANEL_ORDER / TILE,
    STEP = LINES /* the rows that a solve finishes at a time */
};

typedef struct {
    uint32_t row, column;
} place;

INLINE bool is_row_major(const croc_view *view) {
    return magnitude_of(view->at.column_stride) < magnitude_of(view->at.row_stride);
}

/* A thread's place among TILE rows and LINES columns. Its neighbours lie along the shorter stride. */
INLINE place place_in(const croc_view *view) {
    return is_row_major(view) ? (place){thread_id() / LINES, thread_id() % LINES}
                              : (place){thread_id() % TILE, thread_id() / TILE};
}

INLINE uint64_t far_distance(const croc_view *view, uint64_t row, uint64_t column) {
    return row * (uint64_t)view->at.row_stride + column * (uint64_t)view->at.column_stride;
}

INLINE uint64_t distance(const croc_view *view, uint32_t row, uint32_t column) {
    return far_distance(view, row, column);
}

INLINE uint32_t within_tile(int64_t extent) {
    return extent < TILE ? (uint32_t)extent : TILE;
}

/* Only herk_ex keeps complex numbers in a narrower type than the accumulator's. */
INLINE acc_t read_widened(uint64_t address, uint32_t type) {
    if (type == ACC_TYPE || !IS_COMPLEX || sizeof(real) == sizeof(float)) {
        return read_element(address, sizeof(real) == sizeof(float) ? ACC_TYPE : type);
    }
    return from_parts(((GLOBAL const float *)address)[0], ((GLOBAL const float *)address)[1]);
}

INLINE void write_narrowed(uint64_t address, uint32_t type, acc_t value) {
    if (type == ACC_TYPE || !IS_COMPLEX || sizeof(real) == sizeof(float)) {
        write_element(address, sizeof(real) == sizeof(float) ? ACC_TYPE : type, value);
        return;
    }
    ((GLOBAL float *)address)[0] = (float)real_part(value);
    ((GLOBAL float *)address)[1] = (float)imaginary_part(value);
}

typedef struct {
    acc_t left[TILE][TILE + BLOCK], right[TILE][TILE + BLOCK];
} tile_pair;

/* A thread's fragment of a tile is every LINES-th element of one row. What lies outside is 0. */
INLINE void read_dense(const croc_view *view, uint64_t corner, uint32_t rows, uint32_t columns,
                       acc_t fragment[FRAGMENT]) {
    place at = place_in(view);
    uint64_t address = corner + distance(view, at.row, at.column);
#pragma unroll
    for (uint32_t i = 0; i < FRAGMENT; i++) {
        if (at.row < rows && at.column + i * LINES < columns) {
            fragment[i] = read_widened(address + distance(view, 0, i * LINES), view->type);
        }
    }
}

/* The tile of A at (top, first), as tiles->left[column][row]. */
INLINE void store_left_tile(SHARED tile_pair *tiles, const croc_matrix *a, uint64_t start, int64_t top, int64_t first) {
    uint32_t rows = within_tile(a->rows - top);
    uint32_t depth = within_tile(a->columns - first);
    place at = place_in(&a->view);
    bool is_dense = a->below == INT64_MAX && a->above == INT64_MAX;
    acc_t fragment[FRAGMENT] = {0};
    if (is_dense) {
        read_dense(&a->view, address_of(a, start, top, first), rows, depth, fragment);
    } else {
/* PoCL 5's compiler crashes on the unrolled loop. */
#ifndef __OPENCL_C_VERSION__
#pragma unroll
#endif
        for (uint32_t i = 0; i < FRAGMENT; i++) {
            if (at.row < rows && at.column + i * LINES < depth) {
                fragment[i] = element_of(a, start, top + at.row, first + (at.column + i * LINES));
            }
        }
    }
#pragma unroll
    for (uint32_t i = 0; i < FRAGMENT; i++) {
        tiles->left[at.column + i * LINES][at.row] = conjugate_if(is_dense && a->view.is_conjugate, fragment[i]);
    }
}

/* Leaves out the zeros beside a triangle, which would turn an Inf or a NaN of B into NaN in rows that do not hold it.
 */
INLINE void add_stored_terms(const croc_matrix *a, SHARED tile_pair *tiles, int64_t corner_diagonal, place mine,
                             acc_t accumulators[BLOCK * BLOCK]) {
#pragma unroll 1
    for (uint32_t k = 0; k < TILE; k++) {
#pragma unroll
        for (uint32_t i = 0; i < BLOCK * BLOCK; i++) {
            uint32_t row = mine.row + i % BLOCK;
            if (is_stored(a, corner_diagonal + row - k)) {
                accumulators[i] =
                    multiply_add(tiles->left[k][row], tiles->right[k][mine.column + i / BLOCK], accumulators[i]);
            }
        }
    }
}

INLINE void add_tile(const croc_matrix *a, SHARED tile_pair *tiles, int64_t corner_diagonal, uint32_t depth, place mine,
                     acc_t accumulators[BLOCK * BLOCK]) {
    acc_t sums[BLOCK * BLOCK] = {0};
    for (uint32_t step = 0; step < depth; step += FRAGMENT) {
#pragma unroll
        for (uint32_t k = step; k < step + FRAGMENT; k++) {
#pragma unroll
            for (uint32_t i = 0; i < BLOCK * BLOCK; i++) {
                sums[i] = multiply_add(tiles->left[k][mine.row + i % BLOCK], tiles->right[k][mine.column + i / BLOCK],
                                       sums[i]);
            }
        }
    }
    /* What is not finite in a column of B shows in each row. */
    if (__builtin_expect(!is_finite(add(sums[0], sums[BLOCK])) && !a->mirror, false)) {
        add_stored_terms(a, tiles, corner_diagonal, mine, accumulators);
        return;
    }
#pragma unroll
    for (uint32_t i = 0; i < BLOCK * BLOCK; i++) {
        accumulators[i] = add(accumulators[i], sums[i]);
    }
}

INLINE bool has_stored_elements(const croc_matrix *matrix, int64_t corner_diagonal) {
    return corner_diagonal - TILE < matrix->below && -corner_diagonal - TILE < matrix->above;
}

INLINE void accumulate(const croc_tile_product_args *args, SHARED tile_pair *tiles, int64_t batch, int64_t top,
                       int64_t left, place mine, acc_t accumulators[BLOCK * BLOCK]) {
    uint64_t a_start = start_of(&args->a.view, batch);
    uint64_t b_start = start_of(&args->b, batch);
    uint32_t columns = within_tile(args->c.columns - left);
    bool is_inside = mine.row < within_tile(args->c.rows - top) && mine.column < columns;
    place at = place_in(&args->b);
    for (int64_t first = 0; first < args->a.columns; first += TILE) {
        int64_t corner_diagonal = diagonal_of(&args->a, top, first);
        if (!args->a.mirror && !has_stored_elements(&args->a, corner_diagonal)) {
            continue;
        }
        uint32_t depth = within_tile(args->a.columns - first);
        acc_t fragment[FRAGMENT] = {0};
        read_dense(&args->b, b_start + far_distance(&args->b, (uint64_t)first, (uint64_t)left), depth, columns,
                   fragment);
        store_left_tile(tiles, &args->a, a_start, top, first);
#pragma unroll
        for (uint32_t i = 0; i < FRAGMENT; i++) {
            tiles->right[at.row][at.column + i * LINES] = conjugate_if(args->b.is_conjugate, fragment[i]);
        }
        barrier();
        if (is_inside) {
            add_tile(&args->a, tiles, corner_diagonal, depth, mine, accumulators);
        }
        barrier();
    }
}

KERNEL croc_tile_product(const croc_tile_product_args args) {
    SHARED_STORAGE tile_pair tiles;
    task work = begin(&args.grid);
    const croc_matrix *c = &args.c;
    int64_t strip = args.tile_rows == 1 ? work.item : (int64_t)((uint64_t)work.item / (uint64_t)args.tile_rows);
    int64_t top = (work.item - strip * args.tile_rows) * TILE;
    int64_t left = strip * TILE;
    int64_t corner_diagonal = diagonal_of(c, top, left);
    acc_t alpha = conjugate_if(args.conjugates_alpha, read_value(&args.alpha, work.batch));
    acc_t beta = read_value(&args.beta, work.batch);
    if (!has_stored_elements(c, corner_diagonal) || (is_zero(alpha) && is_one(beta))) {
        return;
    }
    uint32_t fast = thread_id() % (TILE / BLOCK) * BLOCK;
    uint32_t slow = thread_id() / (TILE / BLOCK) * BLOCK;
    place mine = is_row_major(&c->view) ? (place){slow, fast} : (place){fast, slow};
    acc_t accumulators[BLOCK * BLOCK] = {0};
    if (!is_zero(alpha)) {
        accumulate(&args, &tiles, work.batch, top, left, mine, accumulators);
    }
    uint32_t rows = within_tile(c->rows - top);
    uint32_t columns = within_tile(c->columns - left);
    if (mine.row >= rows || mine.column >= columns) {
        return;
    }
    uint64_t corner =
        address_of(c, start_of(&c->view, work.batch), top, left) + distance(&c->view, mine.row, mine.column);
#pragma unroll
    for (uint32_t i = 0; i < BLOCK * BLOCK; i++) {
        place at = {mine.row + i % BLOCK, mine.column + i / BLOCK};
        int64_t diagonal = corner_diagonal + at.row - at.column;
        if (at.row < rows && at.column < columns && is_stored(c, diagonal)) {
            uint64_t address = corner + distance(&c->view, i % BLOCK, i / BLOCK);
            bool is_real = diagonal == 0 && c->mirror == CROC_HERMITIAN;
            acc_t value = scale(alpha, accumulators[i]);
            if (!is_zero(beta)) {
                value = add(value, scale(beta, read_widened(address, c->view.type)));
            }
            write_narrowed(address, c->view.type, is_real ? from_real(real_part(value)) : value);
        }
    }
}

INLINE acc_t read_operand(const croc_view *a, uint64_t address) {
    return conjugate_if(a->is_conjugate, read_element(address, ACC_TYPE));
}

INLINE bool is_all_nan(acc_t a) {
    return __builtin_isnan(real_part(a)) && (!IS_COMPLEX || __builtin_isnan(imaginary_part(a)));
}

/* Row `row` of a triangle times a column of B. It stops once it is NaN, as it soon is if much of B is. */
INLINE acc_t stored_row_times(const croc_tile_product_args *args, int64_t batch, uint32_t row, int64_t column) {
    const croc_view *a = &args->a.view;
    uint64_t a_row = start_of(a, batch) + distance(a, row, 0);
    uint64_t b_column = start_of(&args->b, batch) + far_distance(&args->b, 0, (uint64_t)column);
    uint32_t end = args->a.above ? (uint32_t)args->a.columns : row + 1;
    acc_t total = from_real(0);
    for (uint32_t first = args->a.above ? row : 0; first < end && !is_all_nan(total); first += TILE) {
#pragma unroll 4
        for (uint32_t k = first; k < first + within_tile(end - first); k++) {
            total = multiply_add(read_element(a_row + distance(a, 0, k), ACC_TYPE),
                                 read_operand(&args->b, b_column + distance(&args->b, k, 0)), total);
        }
    }
    return total;
}

/* The triangle's one full row has no zeros that could have made a NaN, and is not finite in any column where B is not.
 * Each thread looks at that row in one column, and almost always that is all. Otherwise it takes one row of each such
 * column. */
KERNEL croc_mend_product(const croc_tile_product_args args) {
    SHARED_STORAGE union {
        uint8_t each[THREADS];
        uint64_t words[THREADS / sizeof(uint64_t)];
    } suspects;
    task work = begin(&args.grid);
    const croc_matrix *c = &args.c;
    int64_t strip = args.tile_rows == 1 ? work.item : (int64_t)((uint64_t)work.item / (uint64_t)args.tile_rows);
    int64_t left = strip * THREADS;
    int64_t full_row = args.a.above ? 0 : c->rows - 1;
    uint64_t start = start_of(&c->view, work.batch);
    suspects.each[thread_id()] = left + thread_id() < c->columns &&
                                 !is_finite(read_element(address_of(c, start, full_row, left + thread_id()), ACC_TYPE));
    barrier();
    uint64_t any = 0;
#pragma unroll
    for (uint32_t i = 0; i < THREADS / sizeof(uint64_t); i++) {
        any |= suspects.words[i];
    }
    uint32_t row = (uint32_t)(work.item - strip * args.tile_rows) * THREADS + thread_id();
    if (!any || row >= c->rows || row == full_row) {
        return;
    }
    acc_t alpha = read_value(&args.alpha, work.batch);
#pragma unroll 1
    for (uint32_t i = 0; i < THREADS && is_finite(alpha); i++) {
        uint64_t address = address_of(c, start, row, left + i);
        if (suspects.each[i] && is_all_nan(read_element(address, ACC_TYPE))) {
            write_element(address, ACC_TYPE, scale(alpha, stored_row_times(&args, work.batch, row, left + i)));
        }
    }
}

KERNEL croc_solve_columns(const croc_leaf_solve_args args) {
    task work = begin(&args.grid);
    uint64_t number = (uint64_t)work.item * THREADS + thread_id();
    if (number >= (uint64_t)args.columns * (uint64_t)args.batches) {
        return;
    }
    uint64_t batch = args.batches == 1 ? 0 : number / (uint64_t)args.columns;
    uint64_t b = start_of(&args.b, (int64_t)batch) + far_distance(&args.b, 0, number - batch * (uint64_t)args.columns);
    acc_t alpha = read_value(&args.alpha, (int64_t)batch);
    if (is_zero(alpha)) {
        for (uint32_t row = 0; row < args.order; row++) {
            write_element(b + distance(&args.b, row, 0), ACC_TYPE, from_real(0));
        }
        return;
    }

    /* Newer results come first in `x`, which moves along, since indexing it would put it in memory. */
    acc_t x[CROC_THREAD_ORDER - 1] = {0};
    uint64_t diagonal = start_of(&args.a, (int64_t)batch);
#pragma unroll 1
    for (uint32_t row = 0; row < args.order; row++) {
        acc_t rest = read_element(b, ACC_TYPE);
        acc_t divisor = args.has_unit_diagonal ? from_real(1) : read_operand(&args.a, diagonal);
        acc_t coefficients[CROC_THREAD_ORDER - 1] = {0};
#pragma unroll
        for (uint32_t i = 0; i < CROC_THREAD_ORDER - 1; i++) {
            if (i < row) {
                coefficients[i] = read_element(diagonal - distance(&args.a, 0, i + 1), ACC_TYPE);
            }
        }
        rest = scale(alpha, rest);
#pragma unroll
        for (uint32_t i = CROC_THREAD_ORDER - 1; i-- > 0;) {
            rest = multiply_add(negate(conjugate_if(args.a.is_conjugate, coefficients[i])), x[i], rest);
            x[i] = x[i > 0 ? i - 1 : 0];
        }
        x[0] = args.has_unit_diagonal ? rest : quotient(rest, divisor);
        write_element(b, ACC_TYPE, x[0]);
        b += distance(&args.b, 1, 0);
        diagonal += distance(&args.a, 1, 1);
    }
}

/* A strip of B stays in registers, as GROUPS tiles of which each thread has FRAGMENT neighbours in one row. A step
 * solves STEP rows with one thread a column, and then all threads subtract those rows from the ones below. */
typedef struct {
    uint64_t a, b; /* of the first elements */
    uint32_t order, columns;
    bool inverts; /* a constant */
} strip;

typedef struct {
    acc_t panel[STEP][CROC_PANEL_ORDER + BLOCK]; /* the negated STEP columns of A, from the top of the step's tile */
    acc_t right_sides[STEP][TILE + BLOCK], solved[STEP][TILE + BLOCK];
    acc_t reciprocals[CROC_PANEL_ORDER]; /* of the diagonal, or NaN where that must divide */
} solve_storage;

INLINE void fetch_panel(const croc_view *a, const strip *work, uint32_t first, acc_t fragment[GROUPS]) {
    place at = place_in(a);
    uint32_t top = first / TILE * TILE;
    uint32_t row = top + at.row;
    uint64_t address = work->a + distance(a, top, first) + distance(a, at.row, at.column);
#pragma unroll
    for (uint32_t group = 0; group < GROUPS; group++, row += TILE, address += distance(a, TILE, 0)) {
        bool is_below = group > 0 || row > first + at.column;
        fragment[group] = row < work->order && is_below ? read_element(address, ACC_TYPE) : from_real(0);
    }
}

INLINE void store_panel(SHARED solve_storage *storage, const croc_view *a, const acc_t fragment[GROUPS]) {
    place at = place_in(a);
#pragma unroll
    for (uint32_t group = 0; group < GROUPS; group++) {
        storage->panel[at.column][at.row + group * TILE] = negate(conjugate_if(a->is_conjugate, fragment[group]));
    }
}

/* Returns false if an unknown is not finite, which shows in the last. */
INLINE bool substitute(SHARED solve_storage *storage, uint32_t first) {
    acc_t x[STEP];
#pragma unroll
    for (uint32_t i = 0; i < STEP; i++) {
        x[i] = storage->right_sides[i][thread_id()];
    }
#pragma unroll
    for (uint32_t k = 0; k < STEP; k++) {
        x[k] = multiply(x[k], storage->reciprocals[first + k]);
        storage->solved[k][thread_id()] = x[k];
#pragma unroll
        for (uint32_t i = k + 1; i < STEP; i++) {
            x[i] = multiply_add(storage->panel[k][first % TILE + i], x[k], x[i]);
        }
    }
    return is_finite(x[STEP - 1]);
}

/* Right for any numbers. A column of an inverse starts on the diagonal, and its zeros above that multiply nothing. */
INLINE void substitute_dividing(SHARED solve_storage *storage, const croc_leaf_solve_args *args, const strip *work,
                                uint32_t first) {
    uint32_t top = work->inverts && thread_id() > first ? thread_id() - first : 0;
#pragma unroll 1
    for (uint32_t i = top; i < STEP && first + i < work->order; i++) {
        acc_t x = storage->right_sides[i][thread_id()];
#pragma unroll 1
        for (uint32_t k = top; k < i; k++) {
            x = multiply_add(storage->panel[k][first % TILE + i], storage->solved[k][thread_id()], x);
        }
        if (!args->has_unit_diagonal) {
            x = quotient(x, read_operand(&args->a, work->a + distance(&args->a, first + i, first + i)));
        }
        storage->solved[i][thread_id()] = x;
    }
}

/* `groups` is a constant, so that the loop has no branch to keep its loads from overlapping. */
INLINE void subtract_solved(SHARED solve_storage *storage, place mine, uint32_t groups, acc_t rest[GROUPS][FRAGMENT]) {
#pragma unroll 2
    for (uint32_t k = 0; k < STEP; k++) {
#pragma unroll
        for (uint32_t i = 0; i < GROUPS * FRAGMENT; i++) {
            if (i / FRAGMENT < groups) {
                rest[i / FRAGMENT][i % FRAGMENT] =
                    multiply_add(storage->panel[k][mine.row + i / FRAGMENT * TILE],
                                 storage->solved[k][mine.column + i % FRAGMENT], rest[i / FRAGMENT][i % FRAGMENT]);
            }
        }
    }
}

/* Where a step of an inverse crosses the diagonal, the zeros above that make NaN of an Inf or a NaN in A, which shows
 * in the thread's last column. The columns were the identity's before, so the step is done again without those zeros.
 */
INLINE void redo_crossing(SHARED solve_storage *storage, place mine, uint32_t first, uint32_t groups,
                          acc_t rest[GROUPS][FRAGMENT]) {
    acc_t last_column = rest[0][FRAGMENT - 1];
#pragma unroll
    for (uint32_t group = 1; group < GROUPS; group++) {
        last_column = add(last_column, rest[group][FRAGMENT - 1]);
    }
    if (__builtin_expect(is_finite(last_column), true)) {
        return;
    }
#pragma unroll
    for (uint32_t i = 0; i < GROUPS * FRAGMENT; i++) {
        rest[i / FRAGMENT][i % FRAGMENT] = from_real(i < FRAGMENT && mine.row == mine.column + i ? 1 : 0);
    }
#pragma unroll 1
    for (uint32_t k = 0; k < STEP; k++) {
#pragma unroll
        for (uint32_t i = 0; i < GROUPS * FRAGMENT; i++) {
            if (i / FRAGMENT < groups && first + k >= mine.column + i % FRAGMENT) {
                rest[i / FRAGMENT][i % FRAGMENT] =
                    multiply_add(storage->panel[k][mine.row + i / FRAGMENT * TILE],
                                 storage->solved[k][mine.column + i % FRAGMENT], rest[i / FRAGMENT][i % FRAGMENT]);
            }
        }
    }
}

INLINE void read_strip(const croc_leaf_solve_args *args, const strip *work, place mine, acc_t alpha,
                       acc_t rest[GROUPS][FRAGMENT]) {
    uint64_t address = work->b + distance(&args->b, mine.row, mine.column);
#pragma unroll
    for (uint32_t group = 0; group < GROUPS; group++, address += distance(&args->b, TILE, 0)) {
#pragma unroll
        for (uint32_t i = 0; i < FRAGMENT; i++) {
            rest[group][i] = from_real(work->inverts && group == 0 && mine.row == mine.column + i ? 1 : 0);
        }
        if (!work->inverts && mine.row + group * TILE < work->order) {
#pragma unroll
            for (uint32_t i = 0; i < FRAGMENT; i++) {
                if (mine.column + i < work->columns) {
                    rest[group][i] = read_element(address + distance(&args->b, 0, i), ACC_TYPE);
                }
            }
        }
    }
    if (!is_one(alpha)) {
#pragma unroll
        for (uint32_t i = 0; i < GROUPS * FRAGMENT; i++) {
            rest[i / FRAGMENT][i % FRAGMENT] = scale(alpha, rest[i / FRAGMENT][i % FRAGMENT]);
        }
    }
}

/* Each thread writes one element of the step. */
INLINE void write_solved(SHARED solve_storage *storage, const croc_leaf_solve_args *args, const strip *work,
                         uint32_t first) {
    place at = is_row_major(&args->b) ? (place){thread_id() / TILE, thread_id() % TILE}
                                      : (place){thread_id() % STEP, thread_id() / STEP};
    if (first + at.row < work->order && at.column < work->columns) {
        acc_t value = storage->solved[at.row][at.column];
        write_element(work->b + distance(&args->b, first, 0) + distance(&args->b, at.row, at.column), ACC_TYPE,
                      work->inverts && first + at.row < at.column ? from_real(0) : value);
    }
}

INLINE void solve_strip(SHARED solve_storage *storage, const croc_leaf_solve_args *args, const strip *work,
                        acc_t alpha) {
    const place mine = {thread_id() % TILE, thread_id() / TILE * FRAGMENT};
    acc_t ahead[GROUPS];
    acc_t rest[GROUPS][FRAGMENT];
    acc_t divisor = from_real(1);
    if (thread_id() < work->order && !args->has_unit_diagonal) {
        divisor = read_operand(&args->a, work->a + distance(&args->a, thread_id(), thread_id()));
    }
    fetch_panel(&args->a, work, 0, ahead);
    read_strip(args, work, mine, alpha, rest);
    if (thread_id() < CROC_PANEL_ORDER) {
        storage->reciprocals[thread_id()] =
            has_normal_reciprocal(divisor) ? quotient(from_real(1), divisor) : from_real((real)float_of(0x7fc00000));
    }
    for (uint32_t first = 0; first < work->order; first += STEP) {
        uint32_t top = first / TILE * TILE;
        bool has_more = first + STEP < work->order;
        store_panel(storage, &args->a, ahead);
        if (top + mine.row - first < STEP) {
#pragma unroll
            for (uint32_t i = 0; i < FRAGMENT; i++) {
                storage->right_sides[mine.row % STEP][mine.column + i] = rest[0][i];
            }
        }
        barrier();
        if (has_more) {
            fetch_panel(&args->a, work, first + STEP, ahead);
        }
        if (thread_id() < work->columns && __builtin_expect(!substitute(storage, first), false)) {
            substitute_dividing(storage, args, work, first);
        }
        barrier();
        write_solved(storage, args, work, first);
        bool subtracts = has_more && mine.column < work->columns && (!work->inverts || mine.column < first + STEP);
        uint32_t live_groups = subtracts ? (work->order - top + TILE - 1) / TILE : 0;
#pragma unroll
        for (uint32_t groups = 1; groups <= GROUPS; groups++) {
            if (groups == live_groups) {
                subtract_solved(storage, mine, groups, rest);
            }
        }
        if (subtracts && work->inverts && mine.column >= first) {
            redo_crossing(storage, mine, first, live_groups, rest);
        }
        if ((first + STEP) % TILE == 0) {
#pragma unroll
            for (uint32_t i = FRAGMENT; i < GROUPS * FRAGMENT; i++) {
                rest[i / FRAGMENT - 1][i % FRAGMENT] = rest[i / FRAGMENT][i % FRAGMENT];
            }
        }
        barrier();
    }
}

KERNEL croc_solve_strips(const croc_leaf_solve_args args) {
    SHARED_STORAGE solve_storage storage;
    task item = begin(&args.grid);
    acc_t alpha = read_value(&args.alpha, item.batch);
    strip work = {.b = start_of(&args.b, item.batch) + far_distance(&args.b, 0, (uint64_t)item.item * TILE),
                  .order = args.order,
                  .columns = within_tile(args.columns - item.item * TILE)};
    if (is_zero(alpha)) {
        place at = place_in(&args.b);
        for (uint32_t row = at.row; row < work.order; row += TILE) {
            for (uint32_t column = at.column; column < work.columns; column += LINES) {
                write_element(work.b + distance(&args.b, row, column), ACC_TYPE, from_real(0));
            }
        }
        return;
    }
    work.a = start_of(&args.a, item.batch);
    solve_strip(&storage, &args, &work, alpha);
}

/* A strip of the inverse needs no column of A to its left, so the strips may overwrite A in this order. */
KERNEL croc_invert_strips(const croc_leaf_solve_args args) {
    SHARED_STORAGE solve_storage storage;
    int64_t batch = begin(&args.grid).batch;
    uint64_t a = start_of(&args.a, batch);
    uint64_t b = start_of(&args.b, batch);
    for (uint32_t first = 0; first < args.order; first += TILE) {
        const strip work = {a + distance(&args.a, first, first), b + distance(&args.b, first, first),
                            args.order - first, within_tile(args.order - first), .inverts = true};
        solve_strip(&storage, &args, &work, from_real(1));
    }
}

KERNEL croc_derive_scalars(const croc_derive_scalars_args args) {
    begin(&args.grid);
    if (thread_id() == 0) {
        GLOBAL acc_t *derived = (GLOBAL acc_t *)args.derived;
        acc_t alpha = read_value(&args.alpha, 0);
        derived[CROC_DERIVED_ALPHA] = alpha;
        derived[CROC_DERIVED_CONJUGATE] = conjugate(alpha);
        derived[CROC_DERIVED_BETA] = read_value(&args.beta, 0);
        derived[CROC_DERIVED_ONE] = from_real(is_zero(alpha) ? 0 : 1);
        derived[CROC_DERIVED_MINUS_ONE] = from_real(is_zero(alpha) ? 0 : -1);
    }
}

#if defined(ACC_f64) || defined(ACC_c64)

KERNEL croc_convert(const croc_convert_args args) {
    task work = begin(&args.grid);
    int64_t column = (int64_t)((uint64_t)work.item / (uint64_t)args.pieces);
    int64_t row = (work.item - column * args.pieces) * THREADS + thread_id();
    if (row < args.to.rows && is_stored(&args.to, diagonal_of(&args.to, row, column))) {
        uint64_t from = address_of(&args.from, start_of(&args.from.view, work.batch), row, column);
        write_narrowed(address_of(&args.to, start_of(&args.to.view, work.batch), row, column), args.to.view.type,
                       conjugate_if(args.from.view.is_conjugate, read_widened(from, args.from.view.type)));
    }
}

#endif

#if defined(ACC_c32) || defined(ACC_c64)

KERNEL croc_real_diagonal(const croc_real_diagonal_args args) {
    task work = begin(&args.grid);
    uint64_t i = (uint64_t)work.item * THREADS + thread_id();
    if (i < (uint64_t)args.order &&
        !(is_zero(read_value(&args.alpha, work.batch)) && is_one(read_value(&args.beta, work.batch)))) {
        ((GLOBAL acc_t *)(start_of(&args.c, work.batch) + far_distance(&args.c, i, i)))->im = 0;
    }
}

#endif
