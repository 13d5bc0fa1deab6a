/* What the selector and the launcher make of problems. */
#include "recorder.h"

#include <math.h>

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
    return failures != 0;
}
