/* A solution table is refused, or else is one on which the selector makes sound plans. */
#include "kernel_vector.h"
#include "seal.h"
#include "tail.h"
#include "target.h"
#include "tuned.h"

#include <stdlib.h>
#include <string.h>

enum { UNITS = 100 };

static void select_for(const croc_catalog *catalog, const croc_kernel *kernel, uint32_t extent) {
    const uint8_t type = (uint8_t)kernel->type;
    const croc_operand_shape operand = {400, 16, 3, type, type, .is_mappable = true};
    const croc_shape shape = {
        {operand, operand}, 400, 1 << 20, extent, 100, 5000, 1, .output_type = croc_types[type].accumulator};
    croc_bulk bulk;
    const croc_plan plans[] = {croc_select(catalog, UNITS, &shape, &bulk), croc_tuned_plan(catalog, UNITS, &shape)};
    for (size_t i = 0; i < sizeof plans / sizeof *plans; i++) {
        promise(plans[i].kernel <= catalog->count, "a plan names a kernel of the table");
        promise(!plans[i].kernel || (uint64_t)plans[i].splits * plans[i].k_per_split >= shape.k, "a plan covers k");
    }
    promise(croc_find_tail(catalog, UNITS, &shape, &plans[0], &bulk).start < extent + shape.n, "a tail lies inside");
}

/* The checksum is made right, or nothing behind it would be reached. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *table = size < sizeof(uint64_t) ? NULL : malloc(size);
    if (!table) {
        return 0;
    }
    croc_table_stamp(memcpy(table, bytes, size), size);
    croc_catalog *catalog = NULL;
    const char *fault = croc_table_parse(table, size, "gfx942", 0, &catalog);
    fault = fault ? croc_table_parse(table, size, CROC_OPENCL_TARGET, 0, &catalog) : NULL;
    free(table);
    promise(!fault != !catalog, "a table gives a catalog or a reason");
    promise(!catalog || croc_catalog_vectorize(catalog), "there is memory");
    for (uint32_t i = 0; catalog && i < catalog->count; i++) {
        select_for(catalog, &catalog->kernels[i], 100);
        select_for(catalog, &catalog->kernels[i], CROC_GEMM_MAX_EXTENT);
    }
    croc_catalog_free(catalog);
    return 0;
}
