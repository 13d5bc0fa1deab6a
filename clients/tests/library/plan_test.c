/* What the selector and the launcher make of problems, seen by a runtime that only records. Its catalog has what no
 * simulated chip needs: tensor maps, clusters and persistent grids. */
#include "check.h"
#include "driver.h"
#include "kernel_vector.h"
#include "mapped_args.h"
#include "portable_args.h"
#include "run.h"
#include "tuned.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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

static int record_launch(const croc_function *function, uint32_t groups, void *stream, void *arguments, size_t bytes) {
    if (CHECK(!stream && bytes >= sizeof(croc_gemm_args) && bytes <= sizeof(croc_gemm_scaled_args) &&
              seen.launch_count < MOST_RECORDS)) {
        seen.launches[seen.launch_count].symbol = function->symbol;
        seen.launches[seen.launch_count].groups = groups;
        memcpy(&seen.launches[seen.launch_count++].scaled, arguments, bytes);
    }
    return 0;
}

static int record_map(const croc_tensor *tensor, croc_tensor_map *map) {
    CHECK((uintptr_t)map % 64 == 0 && (tensor->address | tensor->strides[0] | tensor->strides[1]) % 16 == 0);
    seen.maps[seen.map_count++ % MOST_RECORDS] = *tensor;
    return 0;
}

static int record_allocation(uint64_t *address, size_t bytes, void *pool, void *stream) {
    CHECK(bytes > 0 && pool && !stream);
    *address = POOL;
    seen.allocations += !is_out_of_memory;
    return is_out_of_memory ? DRIVER_OUT_OF_MEMORY : 0;
}

static int record_release(uint64_t address, void *stream) {
    CHECK(address == POOL && !stream);
    seen.releases++;
    return 0;
}

static int keep_capture_mode(int *mode) {
    *mode = 0;
    return 0;
}

static const croc_driver recorder = {.launch = record_launch,
                                     .map = record_map,
                                     .allocate = record_allocation,
                                     .release = record_release,
                                     .exchange_capture_mode = keep_capture_mode};

static croc_function loaded(const char *symbol) {
    return (croc_function){.symbol = symbol, .loaded = &device};
}

/* The device gets a new catalog, and the context forgets its plans. */
static void install(const croc_kernel kernels[], uint32_t count) {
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

static void set_up(void) {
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

static croc_view tight(croc_type type, int64_t rows, int64_t columns) {
    int64_t bytes = croc_types[type].bytes;
    return (croc_view){{BASE, 0, bytes, rows * bytes, rows * columns * bytes}, .type = type};
}

static croc_problem product(croc_type type, int64_t m, int64_t n, int64_t k) {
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
static const char *run(const croc_problem *problem, uint32_t kernel) {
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

static bool runs(const croc_problem *problem, const char *expected) {
    const char *symbols = run(problem, 0);
    return strcmp(symbols, expected) == 0 || fprintf(stderr, "launched: %s\n", symbols) < 0;
}

static bool is_map(size_t index, uint64_t inner, uint64_t outer, uint64_t batches, uint32_t box_lines) {
    const croc_tensor *map = &seen.maps[index];
    return map->extents[0] == inner && map->extents[1] == outer && map->extents[2] == batches &&
           map->box_lines == box_lines;
}

static bool maps_d(const croc_problem *problem) {
    run(problem, MAPPED);
    return seen.launches[0].args.flags >> CROC_GEMM_D_IS_MAPPED & 1;
}

static void test_tensor_maps(void) {
    croc_problem problem = product(CROC_BF16, 4096, 2048, 1024);
    problem.batches = 3;
    problem.b.at.batch_stride = 0;
    CHECK(runs(&problem, "mapped") && seen.launches[0].groups == UNITS && seen.launches[0].args.item_count == 768);
    CHECK(is_map(0, 4096, 1024, 3, 64) && is_map(1, 1024, 2048, 1, 128) && is_map(2, 4096, 2048, 3, 64));

    problem = product(CROC_BF16, 8192, 5, 8192);
    CHECK(strncmp(run(&problem, MAPPED), "mapped", 6) == 0 && is_map(1, 8192, 5, 1, 5));

    problem = product(CROC_BF16, 512, 512, 64);
    CHECK(maps_d(&problem) && seen.launches[0].groups == 16);
    CHECK(seen.map_count == 3);
    problem.beta = croc_value_one(CROC_F32);
    CHECK(maps_d(&problem) && seen.map_count == 4 && is_map(3, 512, 512, 1, 64));
    problem.beta = (croc_value){0};
    problem.triangle = CROC_UPPER;
    CHECK(!maps_d(&problem));
    problem.triangle = CROC_WHOLE;
    problem.d.at.offset = 8;
    CHECK(!maps_d(&problem));
    problem.d = tight(CROC_F32, 512, 512);
    CHECK(!maps_d(&problem));
    problem.d = problem.c;
    problem.d.is_array = true;
    CHECK(maps_d(&problem) && seen.maps[2].address == BASE && seen.maps[2].strides[1] == CROC_MAP_UNIT);
    problem.d.at.offset = 8;
    problem.k = 0;
    CHECK(runs(&problem, "map") && !maps_d(&problem) && seen.map_count == 0);
}

static void test_repacking(void) {
    croc_problem problem = product(CROC_BF16, 4095, 4097, 4099);
    CHECK(runs(&problem, "copy copy mapped") && is_map(0, 4095, 4099, 1, 64) && seen.maps[0].strides[0] == 8192);
    is_out_of_memory = true;
    CHECK(runs(&problem, "plain"));
    is_out_of_memory = false;
    context.queue.workspace_bytes = 1 << 20;
    CHECK(runs(&problem, "plain") && strcmp(run(&problem, MAPPED), "refused") == 0);
    problem.a.at.column_stride = (1 << 24) + 2;
    CHECK(runs(&problem, "portable"));
    context.queue.workspace_bytes = CROC_DEFAULT_WORKSPACE_BYTES;

    problem = product(CROC_BF16, 33, 33, 33);
    CHECK(runs(&problem, "plain"));

    /* A tensor map has no negative stride, and the offset of a pointer array shows that it is not aligned. */
    problem = product(CROC_BF16, 2048, 2048, 2048);
    problem.batches = 4;
    problem.a.at.batch_stride *= -1;
    CHECK(runs(&problem, "copy mapped"));
    problem.b.is_array = true;
    CHECK(runs(&problem, "copy mapped"));
    problem.b.at.offset = 2;
    CHECK(runs(&problem, "copy copy mapped"));

    problem = product(CROC_I8, 4096, 2048, 1024);
    CHECK(runs(&problem, "pack int8") && is_map(0, 1024, 4096, 1, 64));
    problem = product(CROC_F8, 2048, 2048, 2048);
    problem.b.type = problem.b_rounding = CROC_BF8;
    problem.c = problem.d = tight(CROC_F16, 2048, 2048);
    CHECK(runs(&problem, "pack pack mapped map"));
}

static void test_splits(void) {
    croc_problem problem = product(CROC_BF16, 144, 16, 28600000);
    CHECK(runs(&problem, "mapped map") && context.last.splits == UNITS / 2);
    const croc_gemm_args *args = &seen.launches[0].args;
    CHECK(args->k_per_split % 64 == 0 && (uint64_t)args->k_per_split * (args->splits.value - 1) < args->k &&
          (uint64_t)args->k_per_split * args->splits.value >= args->k);

    const size_t partial_bytes = (size_t)640 * 16; /* columns of 576 bytes, padded to cache lines */
    context.queue.is_dry = true;
    context.queue.peak_bytes = 0;
    CHECK(runs(&problem, "") && seen.allocations == 0 && context.queue.peak_bytes == partial_bytes * UNITS / 2);
    context.queue.is_dry = false;

    /* An odd address costs the bytes up to the next aligned one. */
    context.queue.workspace = BASE + 1;
    context.queue.workspace_bytes = partial_bytes * 4;
    CHECK(runs(&problem, "mapped map") && context.last.splits == 3 && seen.allocations == 0 &&
          args->d.base == BASE + CROC_WORKSPACE_ALIGNMENT);
    context.queue = (croc_queue){.device = &device, .workspace_bytes = CROC_DEFAULT_WORKSPACE_BYTES};
}

static void test_tails(void) {
    /* 68 tiles for 66 clusters: the last row of tiles gets the whole device, by a split of k. */
    croc_problem problem = product(CROC_BF16, 8704, 256, 16384);
    CHECK(runs(&problem, "mapped map mapped") && context.last.splits == 1);
    const croc_gemm_args *rest = &seen.launches[0].args;
    const croc_gemm_args *bulk = &seen.launches[2].args;
    CHECK(bulk->m == 33 * 256 && bulk->item_count == UNITS / 2 && bulk->a.offset == 0 && bulk->d.offset == 0);
    CHECK(rest->m == 256 && rest->splits.value > 1 && rest->a.offset == 2 * (int64_t)bulk->m && rest->b.offset == 0);
    CHECK(seen.launches[1].args.d.offset == rest->a.offset);
    CHECK(strncmp(run(&problem, MAPPED), "mapped", 6) == 0 && seen.launches[0].args.m == problem.m);

    problem = product(CROC_BF16, 256, 128, 16384);
    problem.batches = 67;
    problem.a.at.batch_stride = problem.b.at.batch_stride = 0;
    CHECK(runs(&problem, "mapped map mapped") && bulk->item_count == UNITS / 2);
    CHECK(rest->b.offset == 0 && seen.launches[1].args.d.offset == 66 * problem.d.at.batch_stride);
}

static void test_clusters(void) {
    const croc_problem problem = product(CROC_BF16, 8192, 384, 64);
    run(&problem, MAPPED);
    CHECK(seen.launches[0].args.band_height.value == 3 && seen.launches[0].args.band_tiles.value == 3 * 32);
    CHECK(croc_slots(&(croc_kernel_traits){.cluster = 4, .reach_percent = 91}, 132) == 30);
}

/* The table is taken to have a kernel for NT, so that nothing else would make the library transpose B. */
static void test_thin_b(void) {
    croc_catalog *catalog = device.user_data;
    catalog->layouts[CROC_BF16] |= 1 << CROC_NT;
    catalog->kernels[MAPPED - 1].traits.tile_n = 32;
    CHECK(croc_catalog_vectorize(catalog));
    for (int64_t n = 32; n <= 33; n++) {
        croc_problem problem = product(CROC_BF16, 1 << 20, n, 64);
        problem.b = croc_view_transposed(tight(CROC_BF16, n, 64));
        CHECK(runs(&problem, n == 32 ? "pack mapped" : "portable"));
    }
    catalog->kernels[MAPPED - 1].traits.tile_n = 128;
    CHECK(croc_catalog_vectorize(catalog));
    catalog->layouts[CROC_BF16] = 1 << CROC_NN;
}

static float cycles_with_output(croc_own_weights *own, float output, const croc_shape *shape) {
    for (size_t term = 0; term < CROC_TERM_COUNT; term++) {
        own->output[CROC_SECOND_LAYER][term] = output;
    }
    CHECK(croc_catalog_vectorize(device.user_data));
    return croc_select(device.user_data, UNITS, shape, NULL).cycles;
}

static void test_corrections(void) {
    static struct {
        croc_shared_weights shared;
        croc_own_weights own;
    } weights;
    croc_catalog *catalog = device.user_data;
    croc_kernel_traits *traits = &catalog->kernels[MAPPED - 1].traits;
    const croc_problem problem = product(CROC_BF16, 4096, 4096, 4096);
    croc_shape shape = croc_shape_of(&problem);
    shape.kernel = MAPPED;
    float modelled = croc_select(catalog, UNITS, &shape, NULL).cycles;
    catalog->weights = (float *)&weights;
    traits->shared_weights = 1;
    traits->own_weights = 1 + CROC_SHARED_WEIGHTS;
    CHECK(cycles_with_output(&weights.own, 0, &shape) == modelled);
    CHECK(fabsf(cycles_with_output(&weights.own, 2, &shape) / modelled - powf(1.25F, 8)) < 1e-4F);
    CHECK(cycles_with_output(&weights.own, -60, &shape) > modelled / 60);
    CHECK(cycles_with_output(&weights.own, 60, &shape) < modelled * 61);
    shape.kernel = 0;
    CHECK(croc_select(catalog, UNITS, &shape, NULL).kernel == ANY_ALIGNMENT);
    traits->own_weights = 0;
    catalog->weights = NULL;
    CHECK(croc_catalog_vectorize(catalog));
}

static bool divides_exactly(croc_divisor by) {
    uint32_t last_multiple = INT32_MAX / by.value * by.value;
    const uint32_t hardest[] = {0, by.value - 1, by.value, last_multiple - 1, last_multiple, INT32_MAX};
    bool is_exact = true;
    for (size_t i = 0; i < sizeof hardest / sizeof *hardest; i++) {
        is_exact &= ((uint64_t)hardest[i] * 2 * by.magic >> 32 >> by.shift) == hardest[i] / by.value;
    }
    return is_exact;
}

static void test_huge_problems(void) {
    for (int64_t rows = 1; rows < 100000; rows += rows / 7 + 1) {
        croc_problem problem = product(CROC_BF16, rows * 64, (rows % 1000 + 1) * 64, 1);
        run(&problem, PORTABLE_BF16);
        const croc_gemm_args *args = &seen.launches[0].args;
        CHECK(divides_exactly(args->tiles) && divides_exactly(args->band_tiles) &&
              divides_exactly(args->last_band_height));
    }

    croc_problem problem = product(CROC_BF16, 256, 256, 64);
    problem.batches = ((int64_t)3 << 30) + 5;
    run(&problem, MAPPED);
    uint64_t items = 0;
    for (size_t i = 0; i < seen.launch_count; i++) {
        const croc_gemm_args *args = &seen.launches[i].args;
        CHECK(args->item_count <= INT32_MAX && args->d.offset == (int64_t)items / 2 * problem.d.at.batch_stride);
        items += args->item_count;
    }
    CHECK(items == 2 * (uint64_t)problem.batches);

    problem = product(CROC_BF16, 8, 8, ((int64_t)1 << 31) + 8);
    problem.b = croc_view_transposed(tight(CROC_BF16, 8, problem.k));
    context.queue.workspace_bytes = 0;
    CHECK(runs(&problem, "portable portable portable map")); /* the pieces of k are summed in f32, and rounded once */
    const croc_gemm_args *last = &seen.launches[2].args;
    CHECK(last->k == 8 && last->a.offset == (int64_t)16 << 31 && last->beta.words[0] == 0x3f800000);
}

enum { FULL_SUMS = 1, FAST_SUMS, SCALED, GROUPED, STAND_IN, ANY_E4M3, ANY_E5M2, FP8_KERNEL_COUNT = ANY_E5M2 };

/* Hopper's FP8 kernels. Those with a mode are the faster, so that a selector that ignores modes would take them. */
static void set_up_fp8(void) {
    const croc_kernel *before = ((const croc_catalog *)device.user_data)->kernels;
    const croc_kernel_traits mapped = before[MAPPED - 1].traits;
    const croc_kernel_traits portable = before[PORTABLE_F8 - 1].traits;
    croc_kernel kernels[FP8_KERNEL_COUNT] = {
        {CROC_F8, CROC_TN, mapped, .function = loaded("full")},
        {CROC_F8, CROC_TN, mapped, .function = loaded("fast")},
        {CROC_F8, CROC_TN, mapped, .function = loaded("scaled")},
        {CROC_F8, CROC_TN, mapped, .function = loaded("grouped")},
        {CROC_BF16, CROC_TN, mapped, .function = loaded("bf16")},
        {CROC_F8, CROC_ANY_LAYOUT, portable, .function = loaded("portable")},
        {CROC_BF8, CROC_ANY_LAYOUT, portable, .function = loaded("portable")},
    };
    const uint32_t modes[] = {0, CROC_SUMS_FAST, CROC_SCALES_BLOCKS, CROC_TAKES_GROUPS};
    for (uint32_t i = 0; i < GROUPED; i++) {
        kernels[i].traits.capabilities = CROC_FUSES | CROC_NARROWS | CROC_MIXES | modes[i];
        kernels[i].traits.tile_k = 128;
        kernels[i].traits.step_cycles -= 60 * i;
    }
    /* So that a tail starts within a block of scales. */
    kernels[SCALED - 1].traits.tile_m = 192;
    kernels[SCALED - 1].traits.tile_n = 176;
    install(kernels, FP8_KERNEL_COUNT);
}

/* In TN, into bf16. */
static croc_problem fp8_product(croc_type a, croc_type b, int64_t m, int64_t n, int64_t k) {
    croc_problem problem = product(a, m, n, k);
    problem.a = croc_view_transposed(tight(a, k, m));
    problem.b.type = problem.b_rounding = b;
    problem.c = problem.d = tight(CROC_BF16, m, n);
    return problem;
}

static bool has_flag(size_t launch, croc_gemm_flag flag) {
    return seen.launches[launch].args.flags >> flag & 1;
}

static bool has_pair(size_t launch, croc_type a, croc_type b) {
    return has_flag(launch, CROC_GEMM_A_IS_E5M2) == (a == CROC_BF8) &&
           has_flag(launch, CROC_GEMM_B_IS_E5M2) == (b == CROC_BF8);
}

static const croc_block_scales squares_and_lines[2] = {
    {{BASE, 0, 1 << 10, 4, 1 << 20}, 7, CROC_SCALED_DEPTH_SHIFT, .first_line = 0},
    {{POOL, 0, 4, 1 << 16, 1 << 24}, 0, CROC_SCALED_DEPTH_SHIFT, .first_line = 0}};

static void test_modes(void) {
    const struct {
        bool is_fast, has_blocks;
        const char *choice;
        uint32_t serving; /* a bit for each kernel */
    } cases[] = {{false, false, "full", 1 << FULL_SUMS | 1 << ANY_E4M3},
                 {true, false, "fast", 1 << FULL_SUMS | 1 << FAST_SUMS | 1 << ANY_E4M3},
                 {false, true, "scaled", 1 << SCALED},
                 {true, true, "scaled", 1 << SCALED},
                 {false, false, "full", 1 << FULL_SUMS | 1 << ANY_E4M3}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        croc_problem problem = fp8_product(CROC_F8, CROC_F8, 1536, 1408, 512);
        problem.allows_fast_sums = cases[i].is_fast;
        problem.blocks = cases[i].has_blocks ? squares_and_lines : NULL;
        CHECK(runs(&problem, cases[i].choice));
        for (uint32_t kernel = 1; kernel <= FP8_KERNEL_COUNT; kernel++) {
            CHECK(croc_gemm_accepts(&context, device.user_data, &problem, kernel) == (cases[i].serving >> kernel & 1));
        }
        /* With nowhere to repack, block scales are handed back, since the portable kernel would ignore them. */
        context.queue.workspace_bytes = 0;
        problem.a.at.offset = 1;
        CHECK(cases[i].has_blocks ? croc_gemm_run(&context, &problem, (croc_choice){0}) == CROC_UNSUITED
                                  : runs(&problem, "portable"));
        context.queue.workspace_bytes = CROC_DEFAULT_WORKSPACE_BYTES;
    }
}

static void test_mixed_pairs(void) {
    for (int pair = 0; pair < 4; pair++) {
        croc_type a = pair & 2 ? CROC_BF8 : CROC_F8;
        croc_type b = pair & 1 ? CROC_BF8 : CROC_F8;
        croc_problem problem = fp8_product(a, b, 2048, 1024, 512);
        CHECK(runs(&problem, "full") && has_pair(0, a, b) && seen.allocations == 0);
        CHECK(is_map(0, 512, 2048, 1, 64) && croc_types[seen.maps[0].type].bytes == 1 && seen.maps[0].address == BASE);

        /* A copy keeps its operand's type, or takes the one that it is rounded to. */
        problem.a = tight(a, 2048, 512);
        problem.b.at.offset = 1;
        CHECK(runs(&problem, "pack copy full") && has_pair(2, a, b));
        CHECK(seen.launches[0].portable.output_type == a && seen.launches[1].portable.output_type == b);
        problem.b = tight(CROC_F16, 512, 1024);
        CHECK(runs(&problem, "pack pack full") && has_pair(2, a, b) && seen.launches[1].portable.output_type == b);
    }
    const croc_problem foreign = fp8_product(CROC_F8, CROC_BF8_FNUZ, 2048, 1024, 512);
    CHECK(runs(&foreign, "pack pack bf16"));
}

static void test_narrow_outputs(void) {
    const croc_type outputs[] = {CROC_F32, CROC_F16, CROC_BF16};
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        croc_problem problem = fp8_product(CROC_BF8, CROC_F8, 2048, 1024, 512);
        problem.c = problem.d = tight(outputs[i], 2048, 1024);
        problem.beta = croc_value_one(CROC_F32);
        CHECK(runs(&problem, "full") && has_flag(0, CROC_GEMM_F16_OUTPUT) == (outputs[i] == CROC_F16) &&
              has_flag(0, CROC_GEMM_BF16_OUTPUT) == (outputs[i] == CROC_BF16));
        CHECK(has_flag(0, CROC_GEMM_D_IS_MAPPED) == (i > 0) && has_flag(0, CROC_GEMM_C_IS_MAPPED) == (i > 0));

        /* Partial sums are never narrow. */
        problem = fp8_product(CROC_BF8, CROC_F8, 256, 128, 1 << 16);
        problem.c = problem.d = tight(outputs[i], 256, 128);
        CHECK(runs(&problem, "full map") && has_pair(0, CROC_BF8, CROC_F8) && !has_flag(0, CROC_GEMM_D_IS_MAPPED) &&
              !has_flag(0, CROC_GEMM_F16_OUTPUT) && !has_flag(0, CROC_GEMM_BF16_OUTPUT));
    }
}

static int64_t scale_place(const croc_block_scales *scales, int64_t line, int64_t batch) {
    return (int64_t)scales->at.base + scales->at.offset + batch * scales->at.batch_stride +
           ((scales->first_line + line) >> scales->line_shift) * scales->at.row_stride;
}

/* Each line of each launch must find the scales that it has in the whole problem. Returns the launches that start
 * within a block. */
static int check_scales(const croc_problem *problem, size_t least_launches) {
    size_t launches = 0;
    int within_blocks = 0;
    run(problem, 0);
    for (size_t i = 0; i < seen.launch_count; i++) {
        const croc_gemm_scaled_args *args = &seen.launches[i].scaled;
        if (strcmp(seen.launches[i].symbol, "scaled") != 0) {
            CHECK(i > 0 && seen.launches[i].portable.parts == seen.launches[i - 1].args.splits.value);
            continue;
        }
        launches++;
        CHECK(args->mapped.common.k_per_split % 128 == 0);
        for (size_t side = 0; side < 2; side++) {
            int64_t offset = side == 0 ? args->mapped.common.a.offset : args->mapped.common.b.offset;
            int64_t batch_stride = (side == 0 ? problem->m : problem->n) * problem->k;
            bool agrees = args->blocks[side].at.column_stride == problem->blocks[side].at.column_stride;
            for (int64_t line = 0; line < (side == 0 ? args->mapped.common.m : args->mapped.common.n); line++) {
                agrees &= scale_place(&args->blocks[side], line, 1) ==
                          scale_place(&problem->blocks[side], offset % batch_stride / problem->k + line,
                                      offset / batch_stride + 1);
            }
            CHECK(agrees);
            within_blocks += args->blocks[side].first_line != 0;
        }
    }
    CHECK(launches >= least_launches);
    return within_blocks;
}

static void test_block_scales(void) {
    const croc_block_scales lines_and_squares[] = {squares_and_lines[1], squares_and_lines[0]};
    for (int turn = 0; turn < 2; turn++) {
        /* A little more than 66 tiles, which leave a tail. */
        croc_problem rows = fp8_product(CROC_F8, CROC_BF8, 34 * 192L, 2 * 176L, 1 << 15);
        croc_problem columns = fp8_product(CROC_F8, CROC_BF8, 2 * 192L, 34 * 176L, 1 << 15);
        croc_problem pieces = fp8_product(CROC_F8, CROC_BF8, 400, 400, 128);
        pieces.batches = 3;
        rows.blocks = columns.blocks = pieces.blocks = turn ? lines_and_squares : squares_and_lines;
        CHECK(check_scales(&rows, 2) == !turn && check_scales(&columns, 2) == turn);
        /* Limits that cut rows, columns and batches. */
        device.max_extent = 208;
        device.max_items = 8;
        CHECK(check_scales(&pieces, 5) > 0);
        device.max_extent = CROC_GEMM_MAX_EXTENT;
        device.max_items = INT32_MAX;
    }
}

static void read_overrides(const char *rows) {
    croc_catalog *catalog = device.user_data;
    for (uint32_t i = 0; i < catalog->count; i++) {
        snprintf(catalog->kernels[i].name, sizeof catalog->kernels[i].name, "%s", catalog->kernels[i].function.symbol);
    }
    int file = memfd_create("overrides", 0);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    dprintf(file, "target,transA,transB,M,N,K,output_type,version,mode,input_type,b_type,kernel\n");
    for (const char *row = rows; *row; row = strchr(row, '\n') + 1) {
        dprintf(file, "sm_90a,T,N,256,256,512,bf16_r,%.*s\n", (int)strcspn(row, "\n"), row);
    }
    setenv("ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH", path, 1);
    snprintf(device.target, sizeof device.target, "sm_90a");
    catalog->tuned_count = 0;
    croc_tuned_prepare(&device, catalog);
    close(file);
}

static void test_override_rows(void) {
    const croc_block_scales lines[2] = {squares_and_lines[1], squares_and_lines[1]};
    const struct {
        croc_type a, b;
        bool is_fast;
        const croc_block_scales *blocks;
    } problems[] = {{CROC_F8, CROC_F8, false, NULL},  {CROC_F8, CROC_F8, true, NULL},
                    {CROC_F8, CROC_F8, true, lines},  {CROC_F8, CROC_F8, false, squares_and_lines},
                    {CROC_F8, CROC_BF8, false, NULL}, {CROC_BF8, CROC_F8, true, NULL}};
    static const struct {
        const char *rows;
        const char *taken; /* for each problem, the row that names its kernel, from 1 */
    } files[] = {{"1,,f8_r,,full\n1,,f8_r,,scaled\n", "112200"},
                 {"1,,f8_r,,full\n1,,f8_r,,\n", "110000"},
                 {"1,fast,f8_r,bf8_r,full\n", "110000"},
                 {"2,plain,f8_r,,full\n2,scaled,f8_r,f8_r,scaled\n", "102000"},
                 {"2,FAST,f8_r,,full\n2,scaled_squares,f8_r,,scaled\n", "010200"},
                 {"2,,f8_r,bf8_r,full\n2,fast,bf8_r,f8_r,fast\n", "000012"},
                 {"1,,f8_r,,full\n2,fast,f8_r,,\n", "100000"},
                 {"1,,f8_r,,scaled\n2,any,f8_r,,\n2,plain,f8_r,,full\n", "300000"},
                 {"2,slow,f8_r,,full\n2,,f8_r,f16_r,full\n2,,bf8_r,f8_r,full\n", "000003"}};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        read_overrides(files[i].rows);
        for (size_t j = 0; j < sizeof problems / sizeof *problems; j++) {
            croc_problem problem = fp8_product(problems[j].a, problems[j].b, 256, 256, 512);
            problem.allows_fast_sums = problems[j].is_fast;
            problem.blocks = problems[j].blocks;
            const croc_shape shape = croc_shape_of(&problem);
            const croc_plan plan = croc_tuned_plan(device.user_data, UNITS, &shape);
            if (!CHECK((plan.kernel ? plan.row->line - 1 : 0) == (uint32_t)(files[i].taken[j] - '0'))) {
                fprintf(stderr, "file %zu, problem %zu\n", i, j);
            }
        }
    }
}

int main(void) {
    set_up();
    test_tensor_maps();
    test_repacking();
    test_splits();
    test_tails();
    test_clusters();
    test_thin_b();
    test_corrections();
    test_huge_problems();
    set_up_fp8();
    test_modes();
    test_mixed_pairs();
    test_narrow_outputs();
    test_block_scales();
    test_override_rows();
    return failures != 0;
}
