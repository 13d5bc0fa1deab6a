/* How well the calling thread's latest product filled the device, for hipblaslt-bench's report. */
#include "product.h"

#include <hipblaslt/hipblaslt-ext-op.h>
#include <math.h>
#include <string.h>

enum { SIMDS_PER_UNIT = 4 };

static _Thread_local struct {
    const croc_device *device; /* NULL before the first product */
    double tiles[2];           /* along m and n, with the fraction of the last */
    double repeats;            /* of each tile: batches, and ranges of split-K */
    uint32_t threads;
    size_t read_bytes, written_bytes;
} latest;

static size_t bytes_of(const lt_layout *layout) {
    size_t matrices = layout->batch_stride ? (size_t)layout->batches : 1;
    return layout->rows * layout->columns * matrices * lt_type_of(layout->type)->bits / 8;
}

void lt_count_run(const lt_handle *handle, const lt_product *product, croc_choice ran) {
    static const croc_kernel_traits portable = {
        .tile_m = CROC_FUSED_TILE, .tile_n = CROC_FUSED_TILE, .threads = CROC_PORTABLE_THREADS};
    const croc_catalog *catalog = handle->catalog;
    const croc_kernel_traits *traits =
        ran.kernel <= catalog->count ? &catalog->kernels[ran.kernel - 1].traits : &portable;
    const croc_fused_problem *problem = &product->problem;
    const lt_layout *layouts = product->call.layouts;
    bool reads_c = !croc_value_is_zero(&problem->beta, problem->accumulator);
    latest.device = handle->device;
    latest.tiles[0] = (double)problem->m / traits->tile_m;
    latest.tiles[1] = (double)problem->n / traits->tile_n;
    latest.repeats = (double)problem->batches * ran.splits;
    latest.threads = traits->threads;
    latest.read_bytes = bytes_of(&layouts[LT_A]) + bytes_of(&layouts[LT_B]) + (reads_c ? bytes_of(&layouts[LT_C]) : 0);
    latest.written_bytes = bytes_of(&layouts[LT_D]);
}

static double granularity(double count) {
    return count > 0 ? count / ceil(count) : 0;
}

double hipblasltGetTile0Granularity(void) {
    return granularity(latest.tiles[0]);
}

double hipblasltGetTile1Granularity(void) {
    return granularity(latest.tiles[1]);
}

double hipblasltGetTilesPerCuValue(void) {
    return latest.device ? ceil(latest.tiles[0]) * ceil(latest.tiles[1]) * latest.repeats / latest.device->units : 0;
}

double hipblasltGetCuGranularity(void) {
    return granularity(hipblasltGetTilesPerCuValue());
}

double hipblasltGetWaveGranularity(void) {
    int lanes = latest.device && strncmp(latest.device->target, "gfx9", 4) == 0 ? 64 : 32;
    return fmin(1, ceil(hipblasltGetTilesPerCuValue()) * latest.threads / (lanes * SIMDS_PER_UNIT));
}

double hipblasltGetTotalGranularityValue(void) {
    return hipblasltGetTile0Granularity() * hipblasltGetTile1Granularity() * hipblasltGetCuGranularity() *
           hipblasltGetWaveGranularity();
}

int hipblasltGetCUs(void) {
    return latest.device ? (int)latest.device->units : 0;
}

size_t hipblasltGetMemReadBytes(void) {
    return latest.read_bytes;
}

size_t hipblasltGetMemWriteBytesD(void) {
    return latest.written_bytes;
}
