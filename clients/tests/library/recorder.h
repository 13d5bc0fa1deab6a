/* A runtime that only records. Its catalog has what no simulated chip needs: tensor maps, clusters and persistent
 * grids. */
#ifndef CROC_RECORDER_H
#define CROC_RECORDER_H

#include "check.h"
#include "driver.h"
#include "kernel_vector.h"
#include "mapped_args.h"
#include "portable_args.h"
#include "run.h"

#include <stdlib.h>
#include <string.h>

enum { UNITS = 132, MOST_RECORDS = 64, BASE = 1 << 20, POOL = 1 << 30 };
enum { MAPPED = 1, ANY_ALIGNMENT, INT8_TN, PORTABLE_BF16, PORTABLE_I8, PORTABLE_F8, KERNEL_COUNT = PORTABLE_F8 };

static struct {
    struct {
        const char *symbol;
        uint32_t groups;
        union {
            croc_gemm_args args;
            croc_gemm_scaled_args scaled;
            croc_portable_args portable;
        };
    } launches[MOST_RECORDS];
    croc_tensor maps[MOST_RECORDS];
    size_t launch_count, map_count;
    int allocations, releases;
} seen;

static bool is_out_of_memory;
static croc_device device;
static croc_context context;

static inline int record_launch(const croc_function *function, uint32_t groups, void *stream, void *arguments,
                                size_t bytes) {
    if (CHECK(!stream && bytes >= sizeof(croc_gemm_args) && bytes <= sizeof(croc_gemm_scaled_args) &&
              seen.launch_count < MOST_RECORDS)) {
        seen.launches[seen.launch_count].symbol = function->symbol;
        seen.launches[seen.launch_count].groups = groups;
        memcpy(&seen.launches[seen.launch_count++].scaled, arguments, bytes);
    }
    return 0;
}

static inline int record_map(const croc_tensor *tensor, croc_tensor_map *map) {
    CHECK((uintptr_t)map % 64 == 0 && (tensor->address | tensor->strides[0] | tensor->strides[1]) % 16 == 0);
    seen.maps[seen.map_count++ % MOST_RECORDS] = *tensor;
    return 0;
}

static inline int record_allocation(uint64_t *address, size_t bytes, void *pool, void *stream) {
    CHECK(bytes > 0 && pool && !stream);
    *address = POOL;
    seen.allocations += !is_out_of_memory;
    return is_out_of_memory ? DRIVER_OUT_OF_MEMORY : 0;
}

static inline int record_release(uint64_t address, void *stream) {
    CHECK(address == POOL && !stream);
    seen.releases++;
    return 0;
}

static inline int keep_capture_mode(int *mode) {
    *mode = 0;
    return 0;
}

static const croc_driver recorder = {.launch = record_launch,
                                     .map = record_map,
                                     .allocate = record_allocation,
                                     .release = record_release,
                                     .exchange_capture_mode = keep_capture_mode};

static inline croc_function loaded(const char *symbol) {
    return (croc_function){.symbol = symbol, .loaded = &device};
}

/* The device gets a new catalog, and the context forgets its plans. */
static inline void install(const croc_kernel kernels[], uint32_t count) {
    croc_catalog_free(device.user_data);
    croc_catalog *catalog = calloc(1, sizeof *catalog + count * sizeof *kernels);
    memcpy(catalog->kernels, kernels, count * sizeof *kernels);
    catalog->count = count;
    catalog->machine = (croc_machine){1700, 4000};
    for (const croc_kernel *kernel = kernels; kernel < kernels + count; kernel++) {
        catalog->layouts[kernel->type] |= kernel->layout == CROC_ANY_LAYOUT ? 0 : 1U << kernel->layout;
        catalog->capabilities[kernel->type] |= kernel->traits.capabilities;
    }
    CHECK(croc_catalog_vectorize(catalog));
    catalog->matrix[CROC_F32] = catalog->matrix[CROC_I32] =
        (croc_matrix_kernels){loaded("map"), loaded("copy"), .pack = loaded("pack")};
    device = (croc_device){.units = UNITS,
                           .max_extent = CROC_GEMM_MAX_EXTENT,
                           .max_items = INT32_MAX,
                           .max_groups = 1 << 22,
                           .user_data = catalog,
                           .driver = &recorder,
                           .pool = &device};
    context = (croc_context){.queue = {.device = &device, .workspace_bytes = CROC_DEFAULT_WORKSPACE_BYTES}};
}

static inline void set_up(void) {
    const croc_kernel_traits mapped = {256,
                                       128,
                                       64,
                                       .band_height = 8,
                                       .cluster = 2,
                                       .reach_percent = 100,
                                       .persistent = 1,
                                       .alignment = 16,
                                       .box_a = 64,
                                       .box_b = 128,
                                       .box_d = 64,
                                       .resident = 1,
                                       .step_cycles = 512,
                                       .tile_cycles = 2000};
    const croc_kernel_traits plain = {128,
                                      128,
                                      64,
                                      .band_height = 3,
                                      .cluster = 1,
                                      .reach_percent = 100,
                                      .alignment = 2,
                                      .max_stride = 1 << 24,
                                      .resident = 1,
                                      .step_cycles = 2000,
                                      .tile_cycles = 2000};
    const croc_kernel_traits portable = {64,
                                         64,
                                         16,
                                         .band_height = 8,
                                         .cluster = 1,
                                         .reach_percent = 100,
                                         .alignment = 1,
                                         .resident = 2,
                                         .step_cycles = 2048,
                                         .tile_cycles = 3000};
    const croc_kernel kernels[KERNEL_COUNT] = {
        {CROC_BF16, CROC_NN, mapped, .function = loaded("mapped")},
        {CROC_BF16, CROC_NN, plain, .function = loaded("plain")},
        {CROC_I8, CROC_TN, mapped, .function = loaded("int8")},
        {CROC_BF16, CROC_ANY_LAYOUT, portable, .function = loaded("portable")},
        {CROC_I8, CROC_ANY_LAYOUT, portable, .function = loaded("portable")},
        {CROC_F8, CROC_ANY_LAYOUT, portable, .function = loaded("portable")},
    };
    install(kernels, KERNEL_COUNT);
}

static inline croc_view tight(croc_type type, int64_t rows, int64_t columns) {
    int64_t bytes = croc_types[type].bytes;
    return (croc_view){{BASE, 0, bytes, rows * bytes, rows * columns * bytes}, .type = type};
}

static inline croc_problem product(croc_type type, int64_t m, int64_t n, int64_t k) {
    const croc_view d = tight(croc_types[type].output, m, n);
    return (croc_problem){m,
                          n,
                          k,
                          1,
                          tight(type, m, k),
                          tight(type, k, n),
                          d,
                          d,
                          croc_value_one(croc_types[type].accumulator),
                          .a_rounding = type,
                          .b_rounding = type};
}

/* The symbols that a problem launches, in order. */
static inline const char *run(const croc_problem *problem, uint32_t kernel) {
    static char symbols[MOST_RECORDS * 16];
    memset(&seen, 0, sizeof seen);
    if (croc_gemm_run(&context, problem, (croc_choice){kernel, 0}) != CROC_OK) {
        return "refused";
    }
    CHECK(seen.allocations == seen.releases && context.queue.taken_bytes == 0);
    symbols[1] = '\0';
    for (size_t i = 0, length = 0; i < seen.launch_count; i++) {
        length += (size_t)snprintf(symbols + length, sizeof symbols - length, " %s", seen.launches[i].symbol);
    }
    return symbols + 1;
}

static inline bool runs(const croc_problem *problem, const char *expected) {
    const char *symbols = run(problem, 0);
    return strcmp(symbols, expected) == 0 || fprintf(stderr, "launched: %s\n", symbols) < 0;
}

static inline bool is_map(size_t index, uint64_t inner, uint64_t outer, uint64_t batches, uint32_t box_lines) {
    const croc_tensor *map = &seen.maps[index];
    return map->extents[0] == inner && map->extents[1] == outer && map->extents[2] == batches &&
           map->box_lines == box_lines;
}

#endif
