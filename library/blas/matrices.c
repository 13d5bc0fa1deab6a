#include "matrices.h"

#include "matrices_args.h"
#include "portable.h"

static croc_result launch_tiles(croc_context *context, const croc_portable *kernel, croc_grid *grid, size_t bytes,
                                const croc_matrix *result, int64_t batches) {
    int64_t tiles = 0;
    if (__builtin_mul_overflow(croc_ceil(result->rows, CROC_MATRIX_TILE), croc_ceil(result->columns, CROC_MATRIX_TILE),
                               &tiles)) {
        return croc_fail(CROC_FAILED, "a matrix has more than 2^63 tiles. Check its extents.");
    }
    return croc_portable_launch(&context->queue, kernel, croc_types[result->view.type].accumulator, grid, bytes, tiles,
                                batches);
}

/* Threads write down columns, so a result that is stored by rows is better made as its transpose. */
static croc_matrix facing(const croc_matrix *matrix, const croc_matrix *result) {
    return result->view.at.row_stride > result->view.at.column_stride && result->columns > 1
               ? croc_matrix_transposed(*matrix)
               : *matrix;
}

croc_result croc_add(croc_context *context, int64_t batches, croc_value alpha, const croc_matrix *a, croc_value beta,
                     const croc_matrix *b, const croc_matrix *c) {
    static const croc_portable kernel = {"matrices", .symbol = "croc_add"};
    croc_add_args args = {.alpha = alpha, .beta = beta, .a = facing(a, c), .b = facing(b, c), .c = facing(c, c)};
    return launch_tiles(context, &kernel, &args.grid, sizeof args, &args.c, batches);
}

croc_result croc_assign(croc_context *context, int64_t batches, croc_value alpha, const croc_matrix *a,
                        const croc_matrix *c) {
    return croc_add(context, batches, alpha, a, (croc_value){0}, c, c);
}

croc_result croc_hadamard(croc_context *context, int64_t batches, const croc_matrix *a, const croc_matrix *b,
                          const croc_matrix *c) {
    static const croc_portable kernel = {"matrices", .symbol = "croc_hadamard"};
    croc_hadamard_args args = {.a = facing(a, c), .b = facing(b, c), .c = facing(c, c)};
    return launch_tiles(context, &kernel, &args.grid, sizeof args, &args.c, batches);
}

croc_result croc_tropical(croc_context *context, croc_semiring semiring, croc_value alpha, const croc_matrix *a,
                          const croc_matrix *b, croc_value beta, const croc_matrix *c, const croc_matrix *d) {
    static const croc_portable kernel = {"matrices", .symbol = "croc_tropical"};
    croc_tropical_args args = {
        .alpha = alpha, .beta = beta, .a = *a, .b = *b, .c = *c, .d = *d, .sums_minima = semiring == CROC_PLUS_MIN};
    return launch_tiles(context, &kernel, &args.grid, sizeof args, d, 1);
}
