#include "catalog.h"

#include "portable_args.h"
#include "tuned.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TABLE_MAX_BYTES = 4 << 20 };

/* The inputs that have a portable GEMM, and how many f32 multiply-adds one of theirs is taken to cost. */
static const struct {
    croc_type type;
    uint32_t weight;
} portable_gemms[] = {{CROC_F16, 1}, {CROC_BF16, 1}, {CROC_F32, 1}, {CROC_F64, 2}, {CROC_C32, 4},
                      {CROC_C64, 8}, {CROC_I8, 2},   {CROC_F8, 2},  {CROC_BF8, 2}};

enum { PORTABLE_COUNT = sizeof portable_gemms / sizeof *portable_gemms };

/* An estimate for every chip: 32 multiply-adds a cycle and unit, and a trip to memory in each step. It decides only
 * whether repacking pays, and how far to split k. */
enum {
    PORTABLE_STEP_CYCLES = CROC_PORTABLE_TILE * CROC_PORTABLE_TILE * CROC_PORTABLE_TILE_K / 32,
    PORTABLE_TRIP_CYCLES = 1000
};

croc_type croc_native_fp8(const croc_device *device, croc_type type) {
    /* The targets whose matrix units take OCP's formats. Elsewhere rocBLAS's f8 and bf8 are gfx942's. */
    static const char *const ocp_prefixes[] = {"sm_", "gfx95", "gfx12"};
    if (type != CROC_F8 && type != CROC_BF8) {
        return type;
    }
    for (size_t i = 0; i < sizeof ocp_prefixes / sizeof *ocp_prefixes; i++) {
        if (strncmp(device->target, ocp_prefixes[i], strlen(ocp_prefixes[i])) == 0) {
            return type;
        }
    }
    return type == CROC_F8 ? CROC_F8_FNUZ : CROC_BF8_FNUZ;
}

static croc_function portable_function(const croc_matrix_kernels *module, const char *symbol) {
    return (croc_function){.file = module->file, .symbol = symbol, .threads = CROC_PORTABLE_THREADS};
}

static void add_portable_kernels(const croc_device *device, croc_catalog *catalog) {
    for (size_t i = 0; i < PORTABLE_COUNT; i++) {
        croc_type type = croc_native_fp8(device, portable_gemms[i].type);
        croc_type sum = croc_types[type].sum;
        croc_matrix_kernels *module = &catalog->matrix[sum];
        snprintf(module->file, sizeof module->file, "%s-portable-%s%s", device->target, croc_types[sum].name,
                 device->module_suffix);
        module->map = portable_function(module, "croc_map");
        module->copy = portable_function(module, "croc_copy");
        module->pack = portable_function(module, "croc_pack");

        uint32_t step_cycles = PORTABLE_STEP_CYCLES * portable_gemms[i].weight;
        croc_kernel *kernel = &catalog->kernels[catalog->count++];
        kernel->type = type;
        kernel->layout = CROC_ANY_LAYOUT;
        kernel->function = portable_function(module, "croc_gemm");
        kernel->traits = (croc_kernel_traits){.tile_m = CROC_PORTABLE_TILE,
                                              .tile_n = CROC_PORTABLE_TILE,
                                              .tile_k = CROC_PORTABLE_TILE_K,
                                              .band_height = 8,
                                              .threads = CROC_PORTABLE_THREADS,
                                              .cluster = 1,
                                              .alignment = 1,
                                              .resident = 2,
                                              .step_cycles = step_cycles,
                                              .latency_cycles = step_cycles + PORTABLE_TRIP_CYCLES,
                                              .tile_cycles = 3 * PORTABLE_TRIP_CYCLES};
        snprintf(kernel->name, sizeof kernel->name, "gemm_%s_any_%dx%dx%d", croc_types[type].name, CROC_PORTABLE_TILE,
                 CROC_PORTABLE_TILE, CROC_PORTABLE_TILE_K);
    }
}

static croc_result read_catalog(const croc_device *device, croc_catalog **catalog) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.dat", device->folder, device->target);
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return croc_fail(errno == ENOENT ? CROC_NO_CATALOG : CROC_FAILED,
                         "no kernels for %s: %s: %s. Build with -DGPU_TARGETS=%s, or point CROCBLAS_CATALOG at a "
                         "folder that has them.",
                         device->name, path, strerror(errno), device->target);
    }
    char *bytes = malloc(TABLE_MAX_BYTES + 1);
    size_t size = bytes ? fread(bytes, 1, TABLE_MAX_BYTES + 1, file) : 0;
    const char *fault = NULL;
    if (!bytes || ferror(file)) {
        fault = strerror(errno);
    } else if (size > TABLE_MAX_BYTES) {
        fault = "it is larger than 4 MiB";
    } else {
        fault = croc_table_parse(bytes, size, device->target, PORTABLE_COUNT, catalog);
    }
    fclose(file);
    free(bytes);
    if (!*catalog) {
        croc_fail(CROC_FAILED, "cannot use the table %s: %s. Reinstall crocBLAS.", path, fault);
        return CROC_FAILED;
    }
    add_portable_kernels(device, *catalog);
    croc_tuned_prepare(device, *catalog);
    return CROC_OK;
}

croc_result croc_catalog_of(croc_device *device, croc_catalog **catalog) {
    *catalog = device->catalog;
    if (*catalog) {
        return CROC_OK;
    }
    static pthread_mutex_t reading = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&reading);
    *catalog = device->catalog;
    croc_result result = *catalog ? CROC_OK : read_catalog(device, catalog);
    device->catalog = *catalog;
    pthread_mutex_unlock(&reading);
    return result;
}

croc_result croc_catalog_load(croc_device *device) {
    croc_catalog *catalog = NULL;
    croc_result result = croc_catalog_of(device, &catalog);
    for (uint32_t i = 0; !result && i < catalog->count; i++) {
        croc_matrix_kernels *matrix = &catalog->matrix[croc_types[catalog->kernels[i].type].sum];
        croc_function *functions[] = {&catalog->kernels[i].function, &matrix->map, &matrix->copy, &matrix->pack};
        for (size_t j = 0; !result && j < sizeof functions / sizeof *functions; j++) {
            result = croc_device_load(device, functions[j]);
        }
    }
    return result;
}
