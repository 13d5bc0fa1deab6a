#include "catalog.h"

#include "kernel_vector.h"
#include "opencl_table.h"
#include "portable_args.h"
#include "tuned.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* For a chip that has no table. They decide only how far to split k. */
enum { GUESSED_BYTES_PER_UNIT_CYCLE = 8, GUESSED_LAUNCH_CYCLES = 6000 };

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

static croc_function portable_function(const croc_matrix_kernels *module, croc_type accumulator, const char *symbol) {
    return (croc_function){.file = module->file,
                           .symbol = symbol,
                           .threads = CROC_PORTABLE_THREADS,
                           .module = "portable",
                           .accumulator = accumulator};
}

static void add_portable_kernels(const croc_device *device, croc_catalog *catalog) {
    for (size_t i = 0; i < PORTABLE_COUNT; i++) {
        croc_type type = croc_native_fp8(device, portable_gemms[i].type);
        croc_type accumulator = croc_types[type].accumulator;
        croc_matrix_kernels *module = &catalog->matrix[accumulator];
        snprintf(module->file, sizeof module->file, "%s-portable-%s%s", device->target, croc_types[accumulator].name,
                 device->module_suffix);
        module->map = portable_function(module, accumulator, "croc_map");
        module->copy = portable_function(module, accumulator, "croc_copy");
        module->pack = portable_function(module, accumulator, "croc_pack");

        uint32_t step_cycles = PORTABLE_STEP_CYCLES * portable_gemms[i].weight;
        croc_kernel *kernel = &catalog->kernels[catalog->count++];
        kernel->type = type;
        kernel->layout = CROC_ANY_LAYOUT;
        kernel->function = portable_function(module, accumulator, "croc_gemm");
        kernel->traits = (croc_kernel_traits){.tile_m = CROC_PORTABLE_TILE,
                                              .tile_n = CROC_PORTABLE_TILE,
                                              .tile_k = CROC_PORTABLE_TILE_K,
                                              .band_height = 8,
                                              .threads = CROC_PORTABLE_THREADS,
                                              .cluster = 1,
                                              .reach_percent = 100,
                                              .alignment = 1,
                                              .resident = 2,
                                              .step_cycles = step_cycles,
                                              .latency_cycles = step_cycles + PORTABLE_TRIP_CYCLES,
                                              .tile_cycles = 3 * PORTABLE_TRIP_CYCLES};
        snprintf(kernel->name, sizeof kernel->name, "gemm_%s_any_%dx%dx%d", croc_types[type].name, CROC_PORTABLE_TILE,
                 CROC_PORTABLE_TILE, CROC_PORTABLE_TILE_K);
    }
}

/* Returns NULL, or what is wrong. */
static const char *read_table(const croc_device *device, const char *target, const char *name, char *bytes,
                              croc_catalog **catalog) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", device->folder, name);
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return strerror(errno);
    }
    size_t size = fread(bytes, 1, CROC_TABLE_MAX_BYTES + 1, file);
    const char *fault = ferror(file) ? strerror(errno) : NULL;
    fclose(file);
    return fault ? fault : croc_table_parse(bytes, size, target, PORTABLE_COUNT, catalog);
}

static croc_result read_catalog(croc_device *device, croc_catalog **catalog) {
    bool is_opencl = strcmp(device->target, CROC_OPENCL_TARGET) == 0;
    char target[CROC_TABLE_TARGET_BYTES];
    snprintf(target, sizeof target, "%s", device->target);
    if (is_opencl) {
        croc_opencl_table_find(device, target);
    }
    char name[CROC_FILE_NAME_BYTES];
    snprintf(name, sizeof name, "%s.dat", target);
    char *bytes = malloc(CROC_TABLE_MAX_BYTES + 1);
    errno = 0;
    const char *fault = bytes ? read_table(device, target, name, bytes, catalog) : NULL;
    croc_result result = fault ? croc_device_judge_fault(device, name, fault) : CROC_OK;
    free(bytes);
    if (result == CROC_NO_MEMORY) {
        return result;
    }
    if (fault) {
        *catalog = calloc(1, sizeof **catalog + PORTABLE_COUNT * sizeof *(*catalog)->kernels);
    }
    if (*catalog && is_opencl) {
        croc_opencl_table_trim(device, *catalog);
    }
    if (*catalog) {
        add_portable_kernels(device, *catalog);
    }
    if (!*catalog || !croc_catalog_vectorize(*catalog)) {
        croc_catalog_free(*catalog);
        *catalog = NULL;
        croc_fail(CROC_NO_MEMORY, "out of host memory.");
        return CROC_NO_MEMORY;
    }
    if (fault) {
        (*catalog)->machine = (croc_machine){.bytes_per_cycle = device->units * GUESSED_BYTES_PER_UNIT_CYCLE,
                                             .launch_cycles = GUESSED_LAUNCH_CYCLES};
    } else {
        croc_tuned_prepare(device, *catalog);
    }
    return CROC_OK;
}

_Static_assert((int)CROC_MAX_EXTENT <= CROC_GEMM_MAX_EXTENT, "a device's limit must suit the kernels");

croc_result croc_catalog_of(croc_device *device, croc_catalog **catalog) {
    *catalog = device->user_data;
    if (*catalog) {
        return CROC_OK;
    }
    static pthread_mutex_t reading = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&reading);
    *catalog = device->user_data;
    croc_result result = *catalog ? CROC_OK : read_catalog(device, catalog);
    device->user_data = *catalog;
    pthread_mutex_unlock(&reading);
    return result;
}

croc_result croc_catalog_visit(croc_device *device, croc_visitor *visit, void *state) {
    croc_catalog *catalog = NULL;
    croc_result result = croc_catalog_of(device, &catalog);
    for (uint32_t i = 0; !result && i < catalog->count; i++) {
        croc_matrix_kernels *matrix = &catalog->matrix[croc_types[catalog->kernels[i].type].accumulator];
        croc_function *functions[] = {&catalog->kernels[i].function, &matrix->map, &matrix->copy, &matrix->pack};
        for (size_t j = 0; !result && j < sizeof functions / sizeof *functions; j++) {
            result = visit(device, functions[j], state);
        }
    }
    return result;
}
