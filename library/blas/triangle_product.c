#include "triangle_product.h"

#include "level3_args.h"
#include "portable.h"

#include <string.h>

/* Orders count real numbers here, so a complex triangle's is doubled. */
enum {
    LARGEST_ORDER = 4096,
    LOW_ORDER = 256, /* below which starting a tile costs as much as multiplying it */
    TILES_PER_UNIT = 4,
    LOW_TILES_PER_UNIT = 2
};

/* Where GEMM catches up. */
typedef struct {
    int64_t order_per_unit; /* summed over the large tiles */
    int64_t batch_extent;   /* where each problem has its own triangle, which GEMM would need written out */
} limits;

/* The first are measured on Hopper, and the second modelled on gfx942. */
static const limits with_tensor_cores = {4096, 256}, with_fma = {256, 64};

typedef struct {
    croc_portable kernel;
    int64_t side;
    int64_t start_cycles, cycles_per_k; /* of one tile, measured on Hopper */
} tiling;

static const tiling small = {{"level3", .symbol = "croc_small_triangle_product"}, CROC_SMALL_TRIANGLE_TILE, 3600, 22};
static const tiling large = {{"level3", .symbol = "croc_large_triangle_product"}, CROC_LARGE_TRIANGLE_TILE, 4800, 62};

static int64_t real_order(const croc_product *product) {
    return product->a.rows * (1 + croc_types[product->accumulator].is_complex);
}

/* A double, since the count need not fit an integer. */
static double tiles_per_unit(const croc_device *device, const croc_product *product, const tiling *by) {
    return (double)croc_ceil(real_order(product), by->side) * (double)croc_ceil(product->c.columns, by->side) *
           (double)product->batches / device->units;
}

bool croc_suits_triangle_product(const croc_device *device, const croc_product *product) {
    if (product->a.mirror || product->a.rows > LARGEST_ORDER || device->lacks_warps) {
        return false;
    }
    const limits *most = strcmp(device->target, "sm_90a") == 0 ? &with_tensor_cores : &with_fma;
    int64_t order = real_order(product);
    bool has_own_triangles = !croc_operand_shape_of(&product->a.view, product->batches).is_shared;
    if (product->batches > 1 && has_own_triangles && croc_max(order, product->c.columns) <= most->batch_extent) {
        return true;
    }
    double tiles = tiles_per_unit(device, product, &large);
    return tiles <= (order < LOW_ORDER ? LOW_TILES_PER_UNIT : TILES_PER_UNIT) &&
           tiles * (double)order <= (double)most->order_per_unit;
}

/* The longest tile, or a compute unit's share of all. */
static double cycles_of(const croc_device *device, const croc_product *product, const tiling *by) {
    int64_t order = real_order(product);
    double longest = (double)(by->start_cycles + order * by->cycles_per_k);
    double share = tiles_per_unit(device, product, by) *
                   (double)(2 * by->start_cycles + (order + by->side) * by->cycles_per_k) / 2;
    return longest > share ? longest : share;
}

croc_result croc_triangle_product(croc_context *context, const croc_product *product) {
    const croc_device *device = context->queue.device;
    const tiling *by = cycles_of(device, product, &small) < cycles_of(device, product, &large) ? &small : &large;
    croc_tile_product_args args = {.alpha = product->alpha,
                                   .a = product->a,
                                   .b = croc_matrix_view(&product->b),
                                   .c = product->c,
                                   .tile_rows = croc_ceil(real_order(product), by->side),
                                   .skipped_zeros = (uint8_t)product->skipped_zeros,
                                   .tile_columns = croc_divisor_of((uint64_t)croc_ceil(product->c.columns, by->side))};
    return croc_portable_launch(&context->queue, &by->kernel, product->accumulator, &args.grid, sizeof args,
                                args.tile_rows * args.tile_columns.value, product->batches);
}
