/* Elementwise kernels on matrices, and the min-plus products. blas/matrices.h says what they compute. */
#include "access.h"
#include "matrices_args.h"

enum { TILE = CROC_MATRIX_TILE, LINES = THREADS / TILE, FRAGMENT = TILE / LINES };

typedef struct {
    int64_t row, column;
} corner;

INLINE corner corner_of(const croc_matrix *result, int64_t item) {
    uint64_t height = ((uint64_t)result->rows + TILE - 1) / TILE;
    uint64_t column = (uint64_t)item / height;
    return (corner){(item - (int64_t)(column * height)) * TILE, (int64_t)column * TILE};
}

/* A thread's fragment of a tile is one row of every LINES-th column. */
INLINE uint32_t my_row(void) {
    return thread_id() % TILE;
}

INLINE uint32_t my_column(uint32_t i) {
    return thread_id() / TILE + i * LINES;
}

INLINE bool is_row_major(const croc_matrix *matrix) {
    return matrix->view.at.column_stride != 0 &&
           magnitude_of(matrix->view.at.column_stride) < magnitude_of(matrix->view.at.row_stride);
}

/* Whether a whole tile is there, of the accumulator type, and off the diagonal if that is special. */
INLINE bool is_plain(const croc_matrix *matrix, corner at) {
    int64_t diagonal = diagonal_of(matrix, at.row, at.column);
    return at.row + TILE <= matrix->rows && at.column + TILE <= matrix->columns &&
           (uint32_t)matrix->view.type == ACC_TYPE && !matrix->row_curve && !matrix->column_curve &&
           is_stored(matrix, diagonal + TILE) && is_stored(matrix, diagonal - TILE);
}

/* For the accumulator type with no mirror. Unlike with element_of, no load waits for the one before. */
INLINE void read_stored(const croc_matrix *matrix, uint64_t start, corner first, bool across,
                        acc_t fragment[FRAGMENT]) {
#pragma unroll
    for (uint32_t i = 0; i < FRAGMENT; i++) {
        int64_t row = first.row + (across ? i * LINES : 0);
        int64_t column = first.column + (across ? 0 : i * LINES);
        int64_t diagonal = diagonal_of(matrix, row, column);
        bool is_there = row < matrix->rows && column < matrix->columns && is_stored(matrix, diagonal);
        bool is_unit = is_there && diagonal == 0 && matrix->has_unit_diagonal;
        fragment[i] = from_real(is_unit ? 1 : 0);
        if (is_there && !is_unit) {
            fragment[i] = read_element(address_of(matrix, start, row, column), ACC_TYPE);
        }
    }
#pragma unroll
    for (uint32_t i = 0; i < FRAGMENT; i++) {
        fragment[i] = conjugate_if(matrix->view.is_conjugate, fragment[i]);
    }
}

/* Neighbouring threads read along the shorter stride, so the fragment of a row-major tile is that of its transpose. */
INLINE void read_fragment(const croc_matrix *matrix, int64_t batch, corner at, acc_t fragment[FRAGMENT]) {
    uint64_t start = start_of(&matrix->view, batch);
    bool across = is_row_major(matrix);
    int64_t row = at.row + (across ? my_column(0) : my_row());
    int64_t column = at.column + (across ? my_row() : my_column(0));
    if (is_plain(matrix, at)) {
        uint64_t address = address_of(matrix, start, row, column);
        uint64_t load_stride = LINES * (uint64_t)(across ? matrix->view.at.row_stride : matrix->view.at.column_stride);
#pragma unroll
        for (uint32_t i = 0; i < FRAGMENT; i++) {
            fragment[i] = conjugate_if(matrix->view.is_conjugate, read_element(address + i * load_stride, ACC_TYPE));
        }
        return;
    }
    if ((uint32_t)matrix->view.type == ACC_TYPE && !matrix->mirror) {
        read_stored(matrix, start, (corner){row, column}, across, fragment);
        return;
    }
#pragma unroll
    for (uint32_t i = 0; i < FRAGMENT; i++) {
        fragment[i] =
            row < matrix->rows && column < matrix->columns ? element_of(matrix, start, row, column) : from_real(0);
        row += across ? LINES : 0;
        column += across ? 0 : LINES;
    }
}

INLINE void store_tile(const acc_t fragment[FRAGMENT], bool across, SHARED acc_t (*tile)[TILE + 1]) {
#pragma unroll
    for (uint32_t i = 0; i < FRAGMENT; i++) {
        tile[across ? my_row() : my_column(i)][across ? my_column(i) : my_row()] = fragment[i];
    }
}

INLINE void transpose_fragment(const croc_matrix *matrix, acc_t fragment[FRAGMENT], SHARED acc_t (*tile)[TILE + 1]) {
    if (is_row_major(matrix)) {
        store_tile(fragment, true, tile);
        barrier();
#pragma unroll
        for (uint32_t i = 0; i < FRAGMENT; i++) {
            fragment[i] = tile[my_column(i)][my_row()];
        }
    }
}

INLINE void write_fragment(const croc_matrix *matrix, int64_t batch, corner at, const acc_t fragment[FRAGMENT]) {
    uint64_t start = start_of(&matrix->view, batch);
    int64_t row = at.row + my_row();
#pragma unroll
    for (uint32_t i = 0; i < FRAGMENT; i++) {
        int64_t column = at.column + my_column(i);
        int64_t diagonal = diagonal_of(matrix, row, column);
        if (row < matrix->rows && column < matrix->columns && is_stored(matrix, diagonal)) {
            bool is_real = diagonal == 0 && matrix->mirror == CROC_HERMITIAN;
            write_element(address_of(matrix, start, row, column), matrix->view.type,
                          is_real ? from_real(real_part(fragment[i])) : fragment[i]);
        }
    }
}

KERNEL croc_add(const croc_add_args args) {
    SHARED_STORAGE acc_t tiles[2][TILE][TILE + 1];
    task work = begin(&args.grid);
    corner at = corner_of(&args.c, work.item);
    int64_t diagonal = diagonal_of(&args.c, at.row, at.column);
    if (diagonal - TILE >= args.c.below || -diagonal - TILE >= args.c.above) {
        return;
    }
    acc_t alpha = read_value(&args.alpha, work.batch);
    acc_t beta = read_value(&args.beta, work.batch);
    acc_t a[FRAGMENT] = {0};
    acc_t b[FRAGMENT] = {0};
    if (!is_zero(alpha)) {
        read_fragment(&args.a, work.batch, at, a);
    }
    if (!is_zero(beta)) {
        read_fragment(&args.b, work.batch, at, b);
    }
    transpose_fragment(&args.a, a, tiles[0]);
    transpose_fragment(&args.b, b, tiles[1]);
#pragma unroll
    for (uint32_t i = 0; i < FRAGMENT; i++) {
        a[i] = is_zero(beta) ? scale(alpha, a[i]) : add(scale(alpha, a[i]), scale(beta, b[i]));
    }
    write_fragment(&args.c, work.batch, at, a);
}

KERNEL croc_hadamard(const croc_hadamard_args args) {
    SHARED_STORAGE acc_t tiles[2][TILE][TILE + 1];
    task work = begin(&args.grid);
    corner at = corner_of(&args.c, work.item);
    acc_t a[FRAGMENT];
    acc_t b[FRAGMENT];
    read_fragment(&args.a, work.batch, at, a);
    read_fragment(&args.b, work.batch, at, b);
    transpose_fragment(&args.a, a, tiles[0]);
    transpose_fragment(&args.b, b, tiles[1]);
#pragma unroll
    for (uint32_t i = 0; i < FRAGMENT; i++) {
        a[i] = multiply(a[i], b[i]);
    }
    write_fragment(&args.c, work.batch, at, a);
}

#if defined(ACC_f32) || defined(ACC_f64)

INLINE real minimum(real a, real b) {
    return BY_PRECISION(__builtin_fminf, __builtin_fmin)(a, b);
}

INLINE void store_scaled_tile(const croc_matrix *matrix, int64_t batch, corner at, real alpha,
                              SHARED acc_t (*tile)[TILE + 1]) {
    acc_t fragment[FRAGMENT];
    read_fragment(matrix, batch, at, fragment);
#pragma unroll
    for (uint32_t i = 0; i < FRAGMENT; i++) {
        fragment[i] *= alpha;
    }
    store_tile(fragment, is_row_major(matrix), tile);
}

KERNEL croc_tropical(const croc_tropical_args args) {
    SHARED_STORAGE acc_t tiles[2][TILE][TILE + 1];
    task work = begin(&args.grid);
    corner at = corner_of(&args.d, work.item);
    real alpha = args.a.columns ? read_value(&args.alpha, work.batch) : 0;
    real beta = read_value(&args.beta, work.batch);
    real accumulators[FRAGMENT] = {0};
    if (beta != 0) {
        read_fragment(&args.c, work.batch, at, accumulators);
    }
#pragma unroll
    for (uint32_t i = 0; i < FRAGMENT; i++) {
        accumulators[i] *= beta;
        accumulators[i] =
            alpha == 0 && args.a.columns && !args.sums_minima ? minimum(accumulators[i], 0) : accumulators[i];
    }
    for (int64_t first = 0; first < args.a.columns && alpha != 0; first += TILE) {
        barrier();
        store_scaled_tile(&args.a, work.batch, (corner){at.row, first}, alpha, tiles[0]);
        store_scaled_tile(&args.b, work.batch, (corner){first, at.column}, alpha, tiles[1]);
        barrier();
        uint32_t depth = args.a.columns - first < TILE ? (uint32_t)(args.a.columns - first) : TILE;
        for (uint32_t k = 0; k < depth; k++) {
            real a = tiles[0][k][my_row()];
#pragma unroll
            for (uint32_t i = 0; i < FRAGMENT; i++) {
                real b = tiles[1][my_column(i)][k];
                accumulators[i] = args.sums_minima ? accumulators[i] + minimum(a, b) : minimum(accumulators[i], a + b);
            }
        }
    }
    write_fragment(&args.d, work.batch, at, accumulators);
}

#endif
