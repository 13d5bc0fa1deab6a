/* Kernels that make each element of a matrix on its own. blas/matrices.h says what they compute. */
#include "access.h"
#include "matrices_args.h"

enum { TILE = CROC_MATRIX_TILE, LINES = THREADS / TILE, SHARE = TILE / LINES };

typedef struct {
    int64_t row, column;
} corner;

INLINE corner corner_of(const croc_matrix *result, int64_t item) {
    uint64_t height = ((uint64_t)result->rows + TILE - 1) / TILE;
    uint64_t column = (uint64_t)item / height;
    return (corner){(item - (int64_t)(column * height)) * TILE, (int64_t)column * TILE};
}

/* A thread's share of a tile is one row of every LINES-th column. */
INLINE uint32_t my_row(void) {
    return thread_id() % TILE;
}

INLINE uint32_t my_column(uint32_t i) {
    return thread_id() / TILE + i * LINES;
}

INLINE bool lies_across(const croc_matrix *matrix) {
    return matrix->view.at.column_stride != 0 &&
           magnitude_of(matrix->view.at.column_stride) < magnitude_of(matrix->view.at.row_stride);
}

/* Whether a whole tile is there, of the sum type, and off the diagonal if that is special. */
INLINE bool is_plain(const croc_matrix *matrix, corner at) {
    int64_t diagonal = diagonal_of(matrix, at.row, at.column);
    return at.row + TILE <= matrix->rows && at.column + TILE <= matrix->columns &&
           (uint32_t)matrix->view.type == SUM_TYPE && !matrix->row_curve && !matrix->column_curve &&
           is_stored(matrix, diagonal + TILE) && is_stored(matrix, diagonal - TILE);
}

/* For the sum type with no mirror. Unlike with element_of, no load waits for the one before. */
INLINE void read_stored(const croc_matrix *matrix, uint64_t start, corner first, bool across, sum share[SHARE]) {
#pragma unroll
    for (uint32_t i = 0; i < SHARE; i++) {
        int64_t row = first.row + (across ? i * LINES : 0);
        int64_t column = first.column + (across ? 0 : i * LINES);
        int64_t diagonal = diagonal_of(matrix, row, column);
        bool is_there = row < matrix->rows && column < matrix->columns && is_stored(matrix, diagonal);
        bool is_unit = is_there && diagonal == 0 && matrix->has_unit_diagonal;
        share[i] = from_real(is_unit ? 1 : 0);
        if (is_there && !is_unit) {
            share[i] = read_element(address_of(matrix, start, row, column), SUM_TYPE);
        }
    }
#pragma unroll
    for (uint32_t i = 0; i < SHARE; i++) {
        share[i] = conjugate_if(matrix->view.is_conjugate, share[i]);
    }
}

/* Neighbouring threads read along the shorter stride, so the share of a tile that lies across is its transpose's. */
INLINE void read_share(const croc_matrix *matrix, int64_t batch, corner at, sum share[SHARE]) {
    uint64_t start = start_of(&matrix->view, batch);
    bool across = lies_across(matrix);
    int64_t row = at.row + (across ? my_column(0) : my_row());
    int64_t column = at.column + (across ? my_row() : my_column(0));
    if (is_plain(matrix, at)) {
        uint64_t address = address_of(matrix, start, row, column);
        uint64_t step = LINES * (uint64_t)(across ? matrix->view.at.row_stride : matrix->view.at.column_stride);
#pragma unroll
        for (uint32_t i = 0; i < SHARE; i++) {
            share[i] = conjugate_if(matrix->view.is_conjugate, read_element(address + i * step, SUM_TYPE));
        }
        return;
    }
    if ((uint32_t)matrix->view.type == SUM_TYPE && !matrix->mirror) {
        read_stored(matrix, start, (corner){row, column}, across, share);
        return;
    }
#pragma unroll
    for (uint32_t i = 0; i < SHARE; i++) {
        share[i] =
            row < matrix->rows && column < matrix->columns ? element_of(matrix, start, row, column) : from_real(0);
        row += across ? LINES : 0;
        column += across ? 0 : LINES;
    }
}

INLINE void publish(const sum share[SHARE], bool across, SHARED sum (*tile)[TILE + 1]) {
#pragma unroll
    for (uint32_t i = 0; i < SHARE; i++) {
        tile[across ? my_row() : my_column(i)][across ? my_column(i) : my_row()] = share[i];
    }
}

INLINE void turn_share(const croc_matrix *matrix, sum share[SHARE], SHARED sum (*tile)[TILE + 1]) {
    if (lies_across(matrix)) {
        publish(share, true, tile);
        barrier();
#pragma unroll
        for (uint32_t i = 0; i < SHARE; i++) {
            share[i] = tile[my_column(i)][my_row()];
        }
    }
}

INLINE void write_share(const croc_matrix *matrix, int64_t batch, corner at, const sum share[SHARE]) {
    uint64_t start = start_of(&matrix->view, batch);
    int64_t row = at.row + my_row();
#pragma unroll
    for (uint32_t i = 0; i < SHARE; i++) {
        int64_t column = at.column + my_column(i);
        int64_t diagonal = diagonal_of(matrix, row, column);
        if (row < matrix->rows && column < matrix->columns && is_stored(matrix, diagonal)) {
            bool is_real = diagonal == 0 && matrix->mirror == CROC_HERMITIAN;
            write_element(address_of(matrix, start, row, column), matrix->view.type,
                          is_real ? from_real(real_part(share[i])) : share[i]);
        }
    }
}

KERNEL croc_add(const croc_add_args args) {
    SHARED_STORAGE sum tiles[2][TILE][TILE + 1];
    task work = begin(&args.grid);
    corner at = corner_of(&args.c, work.item);
    int64_t diagonal = diagonal_of(&args.c, at.row, at.column);
    if (diagonal - TILE >= args.c.below || -diagonal - TILE >= args.c.above) {
        return;
    }
    sum alpha = read_value(&args.alpha, work.batch);
    sum beta = read_value(&args.beta, work.batch);
    sum a[SHARE] = {0};
    sum b[SHARE] = {0};
    if (!is_zero(alpha)) {
        read_share(&args.a, work.batch, at, a);
    }
    if (!is_zero(beta)) {
        read_share(&args.b, work.batch, at, b);
    }
    turn_share(&args.a, a, tiles[0]);
    turn_share(&args.b, b, tiles[1]);
#pragma unroll
    for (uint32_t i = 0; i < SHARE; i++) {
        a[i] = is_zero(beta) ? scale(alpha, a[i]) : add(scale(alpha, a[i]), scale(beta, b[i]));
    }
    write_share(&args.c, work.batch, at, a);
}

KERNEL croc_hadamard(const croc_hadamard_args args) {
    SHARED_STORAGE sum tiles[2][TILE][TILE + 1];
    task work = begin(&args.grid);
    corner at = corner_of(&args.c, work.item);
    sum a[SHARE];
    sum b[SHARE];
    read_share(&args.a, work.batch, at, a);
    read_share(&args.b, work.batch, at, b);
    turn_share(&args.a, a, tiles[0]);
    turn_share(&args.b, b, tiles[1]);
#pragma unroll
    for (uint32_t i = 0; i < SHARE; i++) {
        a[i] = multiply(a[i], b[i]);
    }
    write_share(&args.c, work.batch, at, a);
}

#if defined(SUM_f32) || defined(SUM_f64)

INLINE real minimum(real a, real b) {
    return BY_PRECISION(__builtin_fminf, __builtin_fmin)(a, b);
}

INLINE void publish_scaled(const croc_matrix *matrix, int64_t batch, corner at, real alpha,
                           SHARED sum (*tile)[TILE + 1]) {
    sum share[SHARE];
    read_share(matrix, batch, at, share);
#pragma unroll
    for (uint32_t i = 0; i < SHARE; i++) {
        share[i] *= alpha;
    }
    publish(share, lies_across(matrix), tile);
}

KERNEL croc_tropical(const croc_tropical_args args) {
    SHARED_STORAGE sum tiles[2][TILE][TILE + 1];
    task work = begin(&args.grid);
    corner at = corner_of(&args.d, work.item);
    real alpha = args.a.columns ? read_value(&args.alpha, work.batch) : 0;
    real beta = read_value(&args.beta, work.batch);
    real totals[SHARE] = {0};
    if (beta != 0) {
        read_share(&args.c, work.batch, at, totals);
    }
#pragma unroll
    for (uint32_t i = 0; i < SHARE; i++) {
        totals[i] *= beta;
        totals[i] = alpha == 0 && args.a.columns && !args.sums_minima ? minimum(totals[i], 0) : totals[i];
    }
    for (int64_t first = 0; first < args.a.columns && alpha != 0; first += TILE) {
        barrier();
        publish_scaled(&args.a, work.batch, (corner){at.row, first}, alpha, tiles[0]);
        publish_scaled(&args.b, work.batch, (corner){first, at.column}, alpha, tiles[1]);
        barrier();
        uint32_t depth = args.a.columns - first < TILE ? (uint32_t)(args.a.columns - first) : TILE;
        for (uint32_t k = 0; k < depth; k++) {
            real a = tiles[0][k][my_row()];
#pragma unroll
            for (uint32_t i = 0; i < SHARE; i++) {
                real b = tiles[1][my_column(i)][k];
                totals[i] = args.sums_minima ? totals[i] + minimum(a, b) : minimum(totals[i], a + b);
            }
        }
    }
    write_share(&args.d, work.batch, at, totals);
}

#endif
