#include "rank_k.h"

#include "level3_args.h"
#include "portable.h"

/* Up to this k, one tile is summed sooner than the launches around a Hermitian GEMM would start. */
enum { SHALLOW = 128 };

static bool is_hermitian(const croc_product *product) {
    return product->c.mirror == CROC_HERMITIAN;
}

static croc_matrix mirror_of(const croc_product *product, const croc_matrix *operand) {
    return croc_matrix_transposed(is_hermitian(product) ? croc_matrix_conjugated(*operand) : *operand);
}

/* Adds the mirror of the product to C, but for the conjugation of alpha. */
static croc_product mirrored(const croc_product *product) {
    croc_product second = *product;
    second.a = mirror_of(product, &product->b);
    second.b = mirror_of(product, &product->a);
    second.beta = croc_value_one(product->accumulator);
    return second;
}

static croc_result update_by_tiles(croc_context *context, const croc_product *product, bool adds_mirror) {
    croc_result result = croc_tile_product(context, product, false);
    if (result || !adds_mirror) {
        return result;
    }
    const croc_product second = mirrored(product);
    return croc_tile_product(context, &second, is_hermitian(product));
}

/* `mirror_alpha` is NULL where no mirror is added. */
static croc_result update_by_gemm(croc_context *context, const croc_product *product, const croc_value *mirror_alpha) {
    croc_triangle triangle = croc_is_lower(&product->c) ? CROC_LOWER : CROC_UPPER;
    croc_result result = croc_dense_product(context, product, triangle);
    if (result || !mirror_alpha) {
        return result;
    }
    croc_product second = mirrored(product);
    second.alpha = *mirror_alpha;
    return croc_dense_product(context, &second, triangle);
}

static croc_result make_diagonal_real(croc_context *context, const croc_product *product) {
    static const croc_portable kernel = {"level3", .symbol = "croc_real_diagonal"};
    croc_real_diagonal_args args = {
        .alpha = product->alpha, .beta = product->beta, .c = croc_matrix_view(&product->c), .order = product->c.rows};
    return croc_portable_launch(&context->queue, &kernel, product->accumulator, &args.grid, sizeof args,
                                croc_ceil(args.order, CROC_PORTABLE_THREADS), product->batches);
}

static croc_result update_hermitian(croc_context *context, const croc_product *product, bool adds_mirror) {
    croc_derived_scalars derived;
    croc_result result = croc_derive_scalars(context, product, &derived);
    if (result) {
        return result;
    }
    croc_product complex_product = *product;
    complex_product.alpha = derived.alpha;
    complex_product.beta = derived.beta;

    /* The imaginary parts of the diagonal need not be set, and GEMM would carry a NaN over to the real ones. */
    if (!croc_value_is_zero(&product->beta, product->accumulator)) {
        result = make_diagonal_real(context, product);
    }
    result = result ? result : update_by_gemm(context, &complex_product, adds_mirror ? &derived.conjugate_alpha : NULL);
    return croc_return_after(&context->queue, &derived.scratch, result ? result : make_diagonal_real(context, product));
}

static bool is_small(const croc_product *product) {
    return product->c.rows <= CROC_LEVEL3_TILE && product->a.columns <= SHALLOW;
}

croc_result croc_rank_k(croc_context *context, const croc_product *product, bool adds_mirror) {
    if (!is_hermitian(product)) {
        return update_by_gemm(context, product, adds_mirror ? &product->alpha : NULL);
    }
    return is_small(product) ? update_by_tiles(context, product, adds_mirror)
                             : update_hermitian(context, product, adds_mirror);
}

static croc_result convert(croc_context *context, const croc_product *product, const croc_matrix *from,
                           const croc_matrix *to) {
    static const croc_portable kernel = {"level3", .symbol = "croc_convert"};
    croc_convert_args args = {.from = *from, .to = *to, .pieces = croc_ceil(to->rows, CROC_PORTABLE_THREADS)};
    return croc_portable_launch(&context->queue, &kernel, product->accumulator, &args.grid, sizeof args,
                                args.pieces * to->columns, 1);
}

/* Runs on wide copies at `address`. C has none if it is wide already. */
static croc_result update_copies(croc_context *context, const croc_product *product, const croc_copy_in_workspace *a,
                                 const croc_copy_in_workspace *c, uint64_t address) {
    croc_product wide = *product;
    wide.a = croc_copy_at(a, address);
    wide.b = mirror_of(product, &wide.a);
    croc_result result = convert(context, product, &product->a, &wide.a);
    if (c->bytes) {
        wide.c.view = croc_copy_at(c, address + a->bytes).view;
        if (!result && !croc_value_is_zero(&product->beta, product->accumulator)) {
            result = convert(context, product, &product->c, &wide.c);
        }
    }
    result = result ? result : croc_rank_k(context, &wide, false);
    return result || !c->bytes ? result : convert(context, product, &wide.c, &product->c);
}

croc_result croc_rank_k_widened(croc_context *context, const croc_product *product) {
    const croc_copy_in_workspace a = croc_plan_copy(&product->a, product->accumulator, 1);
    croc_copy_in_workspace c = {0};
    if (product->c.view.type != product->accumulator) {
        c = croc_plan_copy(&product->c, product->accumulator, 1);
    }
    croc_scratch scratch = {0};
    if (is_small(product) || croc_value_is_zero(&product->alpha, product->accumulator) ||
        !croc_take_copies(context, &a, &c, &scratch)) {
        return update_by_tiles(context, product, false);
    }
    return croc_return_after(&context->queue, &scratch, update_copies(context, product, &a, &c, scratch.address));
}
