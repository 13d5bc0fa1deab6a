/* The OpenCL back end. It writes no code: a row becomes the macros with which the library compiles
 * library/kernels/tiled.c for the device that it finds. */
#include "backend.h"

#include "minmax.h"
#include "tiled_layout.h"

#include <string.h>

typedef enum { OPTION_MULTIPLIER, OPTION_RESIDENT, OPTION_COUNT } option;
typedef enum { FMA, MMA } multiplier;

enum { MOST_THREADS = 1024, MOST_BLOCK_WORDS = 256, MOST_TILE_K = 256 };

/* Round figures for a compute unit of any GPU, which a measured row overrules. */
enum {
    UNIT_LANES = 128,
    UNIT_THREADS = 2048,
    UNIT_REGISTERS = 65536,
    UNIT_SHARED_BYTES = 128 << 10,
    SHARED_BYTES_PER_CYCLE = 128,
    CACHE_BYTES_PER_CYCLE = 32,
    STORE_BYTES_PER_CYCLE = 16,
    TRIP_CYCLES = 800, /* to memory and back */
    MOST_RESIDENT = 32,
    SPARE_REGISTERS = 48,
    BAND_ROWS = 1024,
    MOST_BAND_HEIGHT = 16
};

static const char *const multipliers[] = {[FMA] = "fma", [MMA] = "mma", NULL};

static const spec_option options[OPTION_COUNT + 1] = {
    [OPTION_MULTIPLIER] = {"multiplier", multipliers, 0, .preset = FMA},
    [OPTION_RESIDENT] = {"resident", NULL, MOST_RESIDENT, .is_hint = true},
};

/* What a multiply-add costs against one of f32, with each multiplier. Other types have no kernel. */
static const uint32_t weights[CROC_TYPE_COUNT][2] = {
    [CROC_F16] = {1, 1}, [CROC_F32] = {1, 1}, [CROC_F64] = {2, 1}, [CROC_C32] = {4, 4}, [CROC_C64] = {8, 4}};

typedef struct {
    const kernel_spec *spec;
    multiplier unit;
    uint32_t threads, sum_bytes, run;
    uint32_t block_m, block_n, block_words; /* a thread's part of the tile */
    uint32_t shared_bytes;
} plan;

static bool serves(const char *target) {
    size_t length = strlen(CROC_OPENCL_TARGET);
    return strncmp(target, CROC_OPENCL_TARGET, length) == 0 && (target[length] == '\0' || target[length] == '-') &&
           strlen(target) < CROC_TABLE_TARGET_BYTES &&
           strspn(target, "abcdefghijklmnopqrstuvwxyz0123456789-") == strlen(target);
}

static bool check_extents(const plan *shape, refusal *why) {
    const kernel_spec *spec = shape->spec;
    const uint32_t extents[] = {spec->tile_m, spec->tile_n, spec->tile_k, spec->waves_m, spec->waves_n};
    for (size_t i = 0; i < sizeof extents / sizeof *extents; i++) {
        if (__builtin_popcount(extents[i]) != 1) {
            return refuse(why, "the numbers of tile and waves must be powers of two");
        }
    }
    if (shape->threads > MOST_THREADS) {
        return refuse(why, "a workgroup has at most %d waves", MOST_THREADS / CROC_TILED_WAVE);
    }
    uint32_t least_block = shape->unit == MMA ? 2 : 1;
    if (shape->block_m < least_block || shape->block_n < least_block) {
        return refuse(why, "a wave's part of the tile must be at least %ux%u", least_block * CROC_TILED_LANES_M,
                      least_block * CROC_TILED_LANES_N);
    }
    if (shape->block_words > MOST_BLOCK_WORDS) {
        return refuse(why, "a thread's accumulators would take more than %d registers; give it more waves",
                      MOST_BLOCK_WORDS);
    }
    uint32_t least_k = croc_max_u32(shape->run, shape->unit == MMA ? 2 * CROC_TILED_MMA_K : 2);
    if (spec->tile_k < least_k || spec->tile_k > MOST_TILE_K) {
        return refuse(why, "the tile's k must be from %u to %d", least_k, MOST_TILE_K);
    }
    uint32_t longest_line = croc_max_u32(spec->layout & CROC_TN ? spec->tile_k : spec->tile_m,
                                         spec->layout & CROC_NT ? spec->tile_n : spec->tile_k);
    return longest_line <= shape->threads * shape->run ||
           refuse(why, "%u threads cannot load a line of %u elements at once", shape->threads, longest_line);
}

static bool make_plan(const kernel_spec *spec, plan *shape, refusal *why) {
    const croc_type_info *accumulator = &croc_types[croc_types[spec->type].accumulator];
    *shape =
        (plan){.spec = spec,
               .unit = (multiplier)spec->options[OPTION_MULTIPLIER],
               .threads = spec->waves_m * spec->waves_n * CROC_TILED_WAVE,
               .sum_bytes = accumulator->bytes,
               .run = CROC_TILED_RUN_BYTES / accumulator->bytes,
               .block_m = spec->tile_m / spec->waves_m / CROC_TILED_LANES_M,
               .block_n = spec->tile_n / spec->waves_n / CROC_TILED_LANES_N,
               .shared_bytes = CROC_TILED_STAGES * spec->tile_k *
                               ((spec->tile_m + spec->tile_n) * accumulator->bytes + 2 * CROC_TILED_PADDING_BYTES)};
    uint32_t accumulator_bytes =
        shape->unit == MMA ? (uint32_t)sizeof(double) << accumulator->is_complex : accumulator->bytes;
    shape->block_words = shape->block_m * shape->block_n * accumulator_bytes / (uint32_t)sizeof(uint32_t);
    return weights[spec->type][shape->unit] ? check_extents(shape, why)
                                            : refuse(why, "OpenCL's types are f16, f32, f64, c32 and c64");
}

static uint32_t resident_groups(const plan *shape) {
    uint32_t registers = (shape->block_words * 3 / 2 + SPARE_REGISTERS) * shape->threads;
    uint32_t fitting = croc_min_u32(croc_min_u32(UNIT_REGISTERS / registers, UNIT_SHARED_BYTES / shape->shared_bytes),
                                    croc_min_u32(UNIT_THREADS / shape->threads, MOST_RESIDENT));
    uint32_t stated = shape->spec->options[OPTION_RESIDENT];
    return stated ? stated : croc_max_u32(fitting, 1);
}

static croc_kernel_traits estimate_traits(const plan *shape) {
    const kernel_spec *spec = shape->spec;
    const croc_type_info *type = &croc_types[spec->type];
    uint32_t area = spec->tile_m * spec->tile_n;
    uint32_t multiply_cycles = area * spec->tile_k * weights[spec->type][shape->unit] / UNIT_LANES;
    uint32_t read_bytes = (spec->tile_m * spec->waves_n + spec->tile_n * spec->waves_m) * spec->tile_k *
                          shape->sum_bytes * (shape->unit == MMA ? 1 : 2);
    uint32_t load_cycles = (spec->tile_m + spec->tile_n) * spec->tile_k * type->bytes / CACHE_BYTES_PER_CYCLE;
    uint32_t step_cycles = croc_max_u32(multiply_cycles + read_bytes / SHARED_BYTES_PER_CYCLE / 2 + load_cycles / 2, 1);
    uint32_t store_cycles = area * type->bytes / STORE_BYTES_PER_CYCLE;
    return (croc_kernel_traits){
        .tile_m = spec->tile_m,
        .tile_n = spec->tile_n,
        .tile_k = spec->tile_k,
        .band_height = croc_min_u32(croc_max_u32(BAND_ROWS / spec->tile_m, 1), MOST_BAND_HEIGHT),
        .threads = shape->threads,
        .cluster = 1,
        .reach_percent = 100,
        .alignment = type->bytes,
        .resident = resident_groups(shape),
        .step_cycles = step_cycles,
        .latency_cycles = TRIP_CYCLES / 2 + croc_max_u32(step_cycles, TRIP_CYCLES / 2),
        .tile_cycles = 3 * TRIP_CYCLES + store_cycles,
    };
}

static bool configure(const kernel_spec *spec, croc_kernel_traits *traits, source_kernel *source, refusal *why) {
    plan shape;
    if (!make_plan(spec, &shape, why)) {
        return false;
    }
    *traits = estimate_traits(&shape);
    *source = (source_kernel){"tiled", .shared_bytes = shape.shared_bytes};
    snprintf(source->options, sizeof source->options,
             "-DTILE_M=%u -DTILE_N=%u -DTILE_K=%u -DWAVES_M=%u -DWAVES_N=%u -DA_IS_TRANSPOSED=%d -DB_IS_TRANSPOSED=%d "
             "-DIS_HALF=%d -DUSES_MMA=%d",
             spec->tile_m, spec->tile_n, spec->tile_k, spec->waves_m, spec->waves_n, (spec->layout & CROC_TN) != 0,
             (spec->layout & CROC_NT) != 0, spec->type == CROC_F16, shape.unit == MMA);
    return true;
}

const backend opencl_backend = {serves, options, .configure = configure};
