/* The blocks off A's diagonal go to GEMM as they lie, and those on it are first written out in full in workspace,
 * unless a triangle has little enough to multiply for one kernel to do it all. */
#include "symm_trmm.h"

#include "level3_args.h"
#include "matrices.h"
#include "portable.h"
#include "triangle_product.h"

enum {
    LARGEST_LEAF = 4096, /* bounds the workspace, and still makes GEMMs that fill any device */
    GEMM_TILE = 128,
    MOST_STRIP_TILES = 4
};

/* The rows of a triangle that one GEMM takes. It multiplies the zeros beside their diagonal, so they are no more than
 * fill the device. */
static int64_t strip_height(const croc_context *context, const croc_product *product) {
    int64_t tiles = context->queue.device->units / croc_ceil(product->c.columns, GEMM_TILE) / product->batches;
    return GEMM_TILE * (int64_t)croc_min(croc_max((uint64_t)tiles, 1), MOST_STRIP_TILES);
}

/* Writing out a triangle of several strips pays only beside many columns. */
static bool pays_to_expand(const croc_context *context, const croc_product *product) {
    int64_t order = product->a.rows;
    return order <= LARGEST_LEAF &&
           (product->a.mirror || order <= product->c.columns || order <= strip_height(context, product));
}

/* `dense` has the triangle of `product` written out. Each strip stops at its diagonal, and so writes C once. */
static croc_result multiply_strips(croc_context *context, const croc_product *product, const croc_product *dense) {
    int64_t order = product->a.rows;
    int64_t height = strip_height(context, product);
    croc_result result = CROC_OK;
    for (int64_t top = 0; top < order && !result; top += height) {
        const croc_range rows = {top, order - top < height ? order - top : height};
        const croc_range columns =
            croc_is_lower(&product->a) ? (croc_range){0, top + rows.count} : (croc_range){top, order - top};
        croc_product strip = *dense;
        strip.a = croc_block_of(&dense->a, rows, columns);
        strip.b = croc_rows_of(&dense->b, columns);
        strip.c = croc_rows_of(&dense->c, rows);
        result = croc_dense_product(context, &strip, CROC_WHOLE);
    }
    return result;
}

/* Writes A out at `address`, and multiplies by that. Of a triangle's zeros it writes those that the strips hold. */
static croc_result multiply_expanded(croc_context *context, const croc_product *product, croc_value one,
                                     const croc_copy_in_workspace *a, uint64_t address) {
    croc_product dense = *product;
    dense.a = croc_copy_at(a, address);
    croc_matrix written = dense.a;
    if (!product->a.mirror) {
        *(croc_is_lower(&product->a) ? &written.above : &written.below) = strip_height(context, product) - 1;
    }
    croc_result result = croc_assign(context, a->batches, one, &product->a, &written);
    if (result) {
        return result;
    }
    return product->a.mirror ? croc_dense_product(context, &dense, CROC_WHOLE)
                             : multiply_strips(context, product, &dense);
}

/* Two pointer arrays may hold the same addresses. */
static bool may_overwrite_b(const croc_product *product) {
    const croc_operand *b = &product->b.view.at;
    const croc_operand *c = &product->c.view.at;
    return !product->a.mirror &&
           (product->b.view.is_array || b->base + (uint64_t)b->offset == c->base + (uint64_t)c->offset);
}

/* Returns false if the product is better halved or the workspace has no room, and otherwise how the product went in
 * `result`. */
static bool multiply_leaf(croc_context *context, const croc_product *product, croc_value one, croc_result *result) {
    bool is_direct = croc_suits_triangle_product(context->queue.device, product);
    if (!is_direct && !pays_to_expand(context, product)) {
        return false;
    }
    croc_copy_in_workspace a = {0}, b = {0};
    if (!is_direct) {
        a = croc_plan_copy(&product->a, product->accumulator, product->batches);
    }
    if (may_overwrite_b(product)) {
        b = croc_plan_copy(&product->b, product->accumulator, product->batches);
    }
    croc_scratch scratch = {0};
    if (!croc_take_copies(context, &a, &b, &scratch)) {
        return false;
    }
    croc_product apart = *product;
    if (b.bytes) {
        apart.b = croc_copy_at(&b, scratch.address + a.bytes);
        *result = croc_assign(context, b.batches, one, &product->b, &apart.b);
    }
    if (!*result) {
        *result = is_direct ? croc_triangle_product(context, &apart)
                            : multiply_expanded(context, &apart, one, &a, scratch.address);
    }
    *result = croc_return_after(&context->queue, &scratch, *result);
    return true;
}

/* The share of the product that one block of `a` makes. */
static croc_product part_of(const croc_product *product, const croc_matrix *a, croc_range rows, croc_range columns) {
    croc_product part = *product;
    part.a = croc_block_of(a, rows, columns);
    part.b = croc_rows_of(&product->b, columns);
    part.c = croc_rows_of(&product->c, rows);
    if (rows.first != columns.first) {
        part.beta = croc_value_one(product->accumulator);
    }
    return part;
}

/* The late rows of C come first, since they need the early rows of B, which may be those of C. */
static croc_result multiply(croc_context *context, const croc_product *product, croc_value one) {
    const croc_matrix *a = &product->a;
    if (a->rows <= CROC_LEVEL3_TILE) {
        return croc_tile_product(context, product, false);
    }
    croc_result result = CROC_OK;
    if (multiply_leaf(context, product, one, &result)) {
        return result;
    }
    const croc_halves halves = croc_halves_of(a);
    croc_product part = part_of(product, a, halves.late, halves.late);
    result = multiply(context, &part, one);
    part = part_of(product, a, halves.late, halves.early);
    result = result ? result : croc_dense_product(context, &part, CROC_WHOLE);
    part = part_of(product, a, halves.early, halves.early);
    result = result ? result : multiply(context, &part, one);
    if (result || !a->mirror) {
        return result;
    }
    const croc_matrix mirrored = croc_matrix_transposed(a->mirror == CROC_HERMITIAN ? croc_matrix_conjugated(*a) : *a);
    part = part_of(product, &mirrored, halves.early, halves.late);
    return croc_dense_product(context, &part, CROC_WHOLE);
}

/* GEMM has one alpha for all batches. */
static croc_result multiply_each(croc_context *context, const croc_product *product) {
    croc_product single = *product;
    single.batches = 1;
    single.alpha.bits.words[1] = 0;
    croc_result result = CROC_OK;
    for (int64_t batch = 0; batch < product->batches && !result; batch++) {
        result = croc_symm_trmm(context, &single);
        single.alpha.bits.words[0] += product->alpha.bits.words[1];
        croc_view_advance(&single.a.view, 0, 0, 1);
        croc_view_advance(&single.b.view, 0, 0, 1);
        croc_view_advance(&single.c.view, 0, 0, 1);
    }
    return result;
}

croc_result croc_symm_trmm(croc_context *context, const croc_product *product) {
    if (product->a.rows <= CROC_LEVEL3_TILE) {
        return croc_tile_product(context, product, false);
    }
    if (croc_value_is_zero(&product->alpha, product->accumulator)) {
        return croc_dense_product(context, product, CROC_WHOLE);
    }
    if (product->alpha.is_address && product->alpha.bits.words[1]) {
        return multiply_each(context, product);
    }
    croc_derived_scalars derived;
    croc_result result = croc_derive_scalars(context, product, &derived);
    return result ? result
                  : croc_return_after(&context->queue, &derived.scratch, multiply(context, product, derived.one));
}
