/* Whatever an override file holds, its rows name only kernels that exist. */
#include "kernel_vector.h"
#include "target.h"
#include "tuned.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const croc_device device = {.target = "gfx942"};
    croc_catalog *catalog = calloc(1, sizeof *catalog + sizeof *catalog->kernels);
    if (!catalog) {
        return 0;
    }
    catalog->count = 1;
    catalog->machine.bytes_per_cycle = 1;
    catalog->kernels[0] = (croc_kernel){
        CROC_F32, CROC_ANY_LAYOUT, {64, 64, 16, .cluster = 1, .reach_percent = 100, .resident = 1}, .name = "any"};
    promise(croc_catalog_vectorize(catalog), "there is memory");
    static bool is_named;
    const char *path = as_file(bytes, size);
    is_named = is_named || setenv("ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH", path, 1) == 0;
    croc_tuned_prepare(&device, catalog);
    for (size_t i = 0; i < catalog->tuned_count; i++) {
        const croc_tuned *row = &catalog->tuned[i];
        promise(row->kernel <= 1 && row->layout < CROC_LAYOUT_COUNT && row->mode < CROC_TUNED_MODE_COUNT &&
                    row->input < CROC_TYPE_COUNT,
                "a sound row");
        const croc_operand_shape operand = {400, 16, 3, CROC_F32, CROC_F32, .is_mappable = true};
        const croc_shape shape = {{operand, operand},     400, 1 << 20, row->m, row->n, row->k, row->batches,
                                  .output_type = CROC_F32};
        if ((row->m | row->n | row->k | row->batches) <= CROC_GEMM_MAX_EXTENT) {
            promise(croc_tuned_plan(catalog, 100, &shape).kernel <= 1, "a plan names a kernel of the table");
        }
    }
    croc_catalog_free(catalog);
    return 0;
}
