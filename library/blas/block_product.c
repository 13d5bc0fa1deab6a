#include "block_product.h"

#include "blas_call.h"
#include "level3_args.h"
#include "multiply.h"
#include "portable.h"

croc_result croc_dense_product(croc_context *context, const croc_product *product, croc_triangle triangle) {
    const croc_view a = croc_matrix_view(&product->a);
    const croc_view b = croc_matrix_view(&product->b);
    const croc_view c = croc_matrix_view(&product->c);
    croc_problem problem = {.m = product->c.rows,
                            .n = product->c.columns,
                            .k = product->a.columns,
                            .batches = product->batches,
                            .a = a,
                            .b = b,
                            .c = c,
                            .alpha = product->alpha,
                            .beta = product->beta,
                            .triangle = triangle,
                            .a_rounding = a.type,
                            .b_rounding = b.type};
    croc_zeros zeros = product->skipped_zeros;
    /* The fast kernels write down columns. */
    if (c.at.row_stride > c.at.column_stride) {
        problem.m = product->c.columns;
        problem.n = product->c.rows;
        problem.a = croc_view_transposed(b);
        problem.b = croc_view_transposed(a);
        problem.c = croc_view_transposed(c);
        zeros = croc_zeros_transposed(zeros);
    }
    problem.d = problem.c;
    croc_multiply_skip_zeros(&problem, zeros);
    croc_multiply_simplify(&problem);
    return croc_multiply(context, &problem, (croc_choice){0});
}

croc_result croc_tile_product(croc_context *context, const croc_product *product, bool conjugates_alpha) {
    static const croc_portable kernel = {"level3", .symbol = "croc_tile_product"};
    croc_tile_product_args args = {.alpha = product->alpha,
                                   .beta = product->beta,
                                   .a = product->a,
                                   .b = croc_matrix_view(&product->b),
                                   .c = product->c,
                                   .tile_rows = croc_ceil(product->c.rows, CROC_LEVEL3_TILE),
                                   .conjugates_alpha = conjugates_alpha,
                                   .skipped_zeros = (uint8_t)product->skipped_zeros};
    int64_t tiles = 0;
    if (__builtin_mul_overflow(args.tile_rows, croc_ceil(product->c.columns, CROC_LEVEL3_TILE), &tiles)) {
        return croc_fail(CROC_FAILED, "C has more than 2^63 tiles. Check its extents.");
    }
    return croc_portable_launch(&context->queue, &kernel, product->accumulator, &args.grid, sizeof args, tiles,
                                product->batches);
}

static croc_value derived_at(uint64_t address, croc_type accumulator, croc_derived index) {
    return (croc_value){{{address + (uint64_t)index * croc_types[accumulator].bytes}}, accumulator, .is_address = true};
}

croc_result croc_derive_scalars(croc_context *context, const croc_product *product, croc_derived_scalars *derived) {
    static const croc_portable kernel = {"level3", .symbol = "croc_derive_scalars"};
    croc_type accumulator = product->accumulator;
    bool is_off = croc_value_is_zero(&product->alpha, accumulator);
    *derived = (croc_derived_scalars){product->alpha,
                                      croc_value_conjugated(product->alpha, accumulator),
                                      product->beta,
                                      is_off ? product->alpha : croc_value_one(accumulator),
                                      is_off ? product->alpha : croc_value_minus_one(accumulator),
                                      .scratch = {0}};
    if (!product->alpha.is_address && !product->beta.is_address) {
        return CROC_OK;
    }
    croc_result result = croc_workspace_insist(
        &context->queue, (size_t)CROC_DERIVED_COUNT * croc_types[accumulator].bytes, &derived->scratch);
    if (result) {
        return result;
    }
    uint64_t address = derived->scratch.address;
    if (product->alpha.is_address) {
        derived->alpha = derived_at(address, accumulator, CROC_DERIVED_ALPHA);
        derived->conjugate_alpha = derived_at(address, accumulator, CROC_DERIVED_CONJUGATE);
        derived->one = derived_at(address, accumulator, CROC_DERIVED_ONE);
        derived->minus_one = derived_at(address, accumulator, CROC_DERIVED_MINUS_ONE);
    }
    if (product->beta.is_address) {
        derived->beta = derived_at(address, accumulator, CROC_DERIVED_BETA);
    }
    croc_derive_scalars_args args = {.alpha = product->alpha, .beta = product->beta, .derived = address};
    result = croc_portable_launch(&context->queue, &kernel, accumulator, &args.grid, sizeof args, 1, 1);
    return result ? croc_return_after(&context->queue, &derived->scratch, result) : CROC_OK;
}

croc_copy_in_workspace croc_plan_copy(const croc_matrix *matrix, croc_type type, int64_t batches) {
    croc_copy_in_workspace copy = {.batches = croc_operand_shape_of(&matrix->view, batches).is_shared ? 1 : batches,
                                   .bytes = SIZE_MAX};
    if (matrix->rows <= CROC_GEMM_MAX_EXTENT && matrix->columns <= CROC_GEMM_MAX_EXTENT) {
        int64_t bytes = croc_types[type].bytes;
        const croc_padding padded = croc_pad((uint64_t)(matrix->rows * bytes), (uint64_t)matrix->columns,
                                             (uint64_t)copy.batches, CROC_CHUNK_BYTES);
        const croc_view view = {
            {0, 0, bytes, (int64_t)padded.line_stride, copy.batches > 1 ? (int64_t)padded.matrix_stride : 0},
            .type = type};
        copy.matrix = croc_matrix_dense(view, matrix->rows, matrix->columns);
        copy.bytes = padded.bytes;
    }
    return copy;
}

croc_matrix croc_copy_at(const croc_copy_in_workspace *copy, uint64_t address) {
    croc_matrix matrix = copy->matrix;
    matrix.view.at.base = address;
    return matrix;
}

bool croc_take_copies(croc_context *context, const croc_copy_in_workspace *first, const croc_copy_in_workspace *second,
                      croc_scratch *scratch) {
    return first->bytes <= SIZE_MAX - second->bytes &&
           croc_workspace_take(&context->queue, first->bytes + second->bytes, scratch);
}

/* The cut keeps both halves aligned, and leaves only the last leaf short. */
croc_halves croc_halves_of(const croc_matrix *square) {
    int64_t grain = square->rows > CROC_PANEL_ORDER ? CROC_PANEL_ORDER : CROC_LEVEL3_TILE;
    const croc_range top = {0, croc_ceil(square->rows, grain) / 2 * grain};
    const croc_range bottom = {top.count, square->rows - top.count};
    return croc_is_lower(square) ? (croc_halves){top, bottom} : (croc_halves){bottom, top};
}

croc_matrix croc_block_of(const croc_matrix *matrix, croc_range rows, croc_range columns) {
    return croc_matrix_block(*matrix, rows.first, columns.first, rows.count, columns.count);
}

croc_matrix croc_rows_of(const croc_matrix *matrix, croc_range rows) {
    return croc_matrix_block(*matrix, rows.first, 0, rows.count, matrix->columns);
}
