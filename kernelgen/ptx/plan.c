#include "plan.h"

#include "mapped_args.h"
#include "minmax.h"

/* Compute capability 9.0, from the CUDA C++ Programming Guide's technical specifications and the PTX ISA. */
enum {
    SM_REGISTERS = 65536,
    SM_SHARED_BYTES = 228 * 1024,
    RESERVED_SHARED_BYTES = 1024, /* for each workgroup */
    SM_THREADS = 2048,
    MAX_THREADS = 1024,
    MAX_THREAD_REGISTERS = 248,
    REGISTER_STEP = 8,
    MAX_BOX_LINES = 256,
    MAX_WGMMA_N = 256,
    TMA_ALIGNMENT = 16,
    BARRIER_BYTES = 8,
};

/* Measured on an H100, for one multiprocessor. Larger boxes fetch more past a ragged edge, and smaller ones take
 * longer to issue than to fetch. */
enum {
    BEST_BOX_LINES = 64,
    LOADED_BYTES_PER_CYCLE = 44,
    LOAD_LATENCY_CYCLES = 1000,
    ACCUMULATOR_CYCLES = 20,
    LARGE_CLUSTER_REACH_PERCENT = 91, /* 120 of 132, by cuOccupancyMaxActiveClusters */
    GROUP_WIDTH_STEP = 32             /* and the lines of B's box, since a group may have few */
};

enum { OPTION_LOADER, OPTION_STAGES, OPTION_CLUSTER, OPTION_RESIDENT, OPTION_SUMS, OPTION_WORK };
enum { WORK_PRODUCT, WORK_GROUPS };

static const char *const loader_words[] = {
    [LOADER_TMA] = "tma", [LOADER_COPY] = "copy", [LOADER_DIRECT] = "direct", NULL};

static const char *const sums_words[] = {[SUMS_PROMOTED] = "promoted",
                                         [SUMS_FAST] = "fast",
                                         [SUMS_SCALED] = "scaled",
                                         [SUMS_SQUARES] = "scaled_squares",
                                         NULL};
static const char *const work_words[] = {[WORK_PRODUCT] = "product", [WORK_GROUPS] = "groups", NULL};

const spec_option ptx_options[] = {
    [OPTION_LOADER] = {"loader", loader_words, 0, .preset = LOADER_TMA},
    [OPTION_STAGES] = {"stages", NULL, 32, .preset = 4},
    [OPTION_CLUSTER] = {"cluster", NULL, 4, .preset = 1},
    [OPTION_RESIDENT] = {"resident", NULL, 32, .preset = 1},
    [OPTION_SUMS] = {"sums", sums_words, 0, .preset = SUMS_PROMOTED},
    [OPTION_WORK] = {"work", work_words, 0, .preset = WORK_PRODUCT},
    {NULL, NULL, 0, 0},
};

static const ptx_number f32 = {"f32", "0.0", "mul.rn.f32", "fma.rn.f32", 4, PTX_F32};
static const ptx_number f64 = {"f64", "0.0", "mul.rn.f64", "fma.rn.f64", 8, PTX_F64};
static const ptx_number s32 = {"s32", "0", "mul.lo.s32", "mad.lo.s32", 4, PTX_S32};

/* Rates are the H100 whitepaper's. f32 goes through the f64 matrix unit: its peak equals that of the f32 lanes, it
 * needs a fraction of the instruction issue, and its products are exact. f64 is held back by power, and the deeper
 * instruction touches the accumulators half as often. */
static const ptx_atom atoms[CROC_TYPE_COUNT] = {
    [CROC_F16] = {MATH_WGMMA, "f16", &f32, &f32, 64, 16, 2048, 40},
    [CROC_BF16] = {MATH_WGMMA, "bf16", &f32, &f32, 64, 16, 2048, 40},
    [CROC_XF32] = {MATH_WGMMA, "tf32", &f32, &f32, 64, 8, 1024, 40},
    [CROC_I8] = {MATH_WGMMA, "s8", &s32, &s32, 64, 32, 4096, 40},
    [CROC_F8] = {MATH_WGMMA, "e4m3", &f32, &f32, 64, 32, 4096, 40},
    [CROC_F32] = {MATH_MMA, "f32", &f64, &f32, 16, 8, 128, 64},
    [CROC_F64] = {MATH_MMA, "f64", &f64, &f64, 16, 16, 128, 64},
    [CROC_C32] = {MATH_MMA, "f32", &f64, &f32, 16, 8, 32, 80},
    [CROC_C64] = {MATH_MMA, "f64", &f64, &f64, 16, 8, 32, 80},
};

static const ptx_atom direct_atoms[CROC_TYPE_COUNT] = {
    [CROC_F16] = {MATH_DIRECT, "f16", &f32, &f32, 16, 8, 1024, 40},
    [CROC_BF16] = {MATH_DIRECT, "bf16", &f32, &f32, 16, 8, 1024, 40},
    [CROC_F32] = {MATH_DIRECT, "f32", &f64, &f32, 16, 8, 128, 40},
    [CROC_F64] = {MATH_DIRECT, "f64", &f64, &f64, 16, 8, 128, 40},
};

enum { TMA_PRODUCER_REGISTERS = 40, COPY_PRODUCER_REGISTERS = 72, IDLE_SPARE_REGISTERS = 12 };

static bool plan_warp_tiles(ptx_plan *plan, refusal *why) {
    const kernel_spec *spec = &plan->spec;
    plan->mma_warps = plan->atom->math == MATH_WGMMA ? WARPGROUP_WARPS : 1;
    plan->consumer_warps = spec->waves_m * spec->waves_n;
    plan->threads = plan->consumer_warps * WARP_THREADS + (plan->stages ? WARPGROUP_THREADS : 0);
    if (plan->threads > MAX_THREADS || plan->threads * plan->resident > SM_THREADS) {
        return refuse(why, "%u threads are too many for %u resident workgroups", plan->threads, plan->resident);
    }
    if ((plan->stages && plan->consumer_warps % WARPGROUP_WARPS) || spec->waves_m % plan->mma_warps) {
        return refuse(why, "the waves must be a multiple of 4, and for wgmma a multiple of 4 along m");
    }
    uint32_t warp_tiles_m = spec->waves_m / plan->mma_warps;
    uint32_t step_m = plan->cluster * warp_tiles_m * plan->atom->m;
    if (spec->tile_m % step_m || spec->tile_n % (spec->waves_n * 8) || spec->tile_k % plan->atom->k) {
        return refuse(why, "the tile must be a multiple of %ux%ux%u", step_m, spec->waves_n * 8, plan->atom->k);
    }
    plan->block_m = spec->tile_m / plan->cluster;
    plan->warp_tile_m = plan->block_m / warp_tiles_m;
    plan->warp_tile_n = spec->tile_n / spec->waves_n;
    plan->atoms_m = plan->warp_tile_m / plan->atom->m;
    plan->atoms_n = plan->warp_tile_n / 8;
    plan->accumulators = plan->atoms_m * plan->atoms_n * 4;
    return plan->warp_tile_n <= MAX_WGMMA_N || refuse(why, "a wave takes at most %d columns", MAX_WGMMA_N);
}

static bool plan_operand(const ptx_plan *plan, ptx_operand *operand, uint32_t extent, uint32_t warp_extent,
                         refusal *why) {
    uint32_t line_elements = LINE_BYTES / plan->element_bytes;
    uint32_t along = operand->k_major ? plan->spec.tile_k : extent;
    operand->lines = operand->k_major ? extent : plan->spec.tile_k;
    operand->chunks = along / line_elements;
    if (along % line_elements) {
        return refuse(why, "the tile of %s must be a multiple of %u along its contiguous dimension", operand->name,
                      line_elements);
    }
    uint32_t line_step = plan->loader == LOADER_COPY ? 2 * SWIZZLE_LINES : operand->multicast_size * SWIZZLE_LINES;
    if (operand->lines % line_step || operand->lines / operand->multicast_size > MAX_BOX_LINES) {
        return refuse(why, "the tile of %s must be a multiple of %u, and at most %u, along its strided dimension",
                      operand->name, line_step, MAX_BOX_LINES * operand->multicast_size);
    }
    operand->box_lines = operand->lines / operand->multicast_size;
    uint32_t best_lines = plan->takes_groups && operand->side == COLUMNS ? GROUP_WIDTH_STEP : BEST_BOX_LINES;
    while (operand->k_major && operand->box_lines > best_lines && operand->box_lines % (2 * SWIZZLE_LINES) == 0) {
        operand->box_lines /= 2;
    }
    bool divides_line = plan->atom->math == MATH_MMA && (warp_extent & (warp_extent - 1)) == 0;
    if (!operand->k_major && warp_extent % line_elements && !divides_line) {
        return refuse(why, "a wave's part of %s must be a multiple of %u", operand->name, line_elements);
    }
    return true;
}

static size_t stride_argument(size_t operand, bool transposed) {
    return operand + (transposed ? offsetof(croc_operand, row_stride) : offsetof(croc_operand, column_stride));
}

static void swap_arguments(ptx_operand *a, ptx_operand *b) {
    const ptx_operand stated[] = {*a, *b};
    for (size_t side = 0; side < 2; side++) {
        ptx_operand *operand = side == ROWS ? a : b;
        operand->name = stated[1 - side].name;
        operand->argument = stated[1 - side].argument;
        operand->stride_argument = stated[1 - side].stride_argument;
        operand->map_argument = stated[1 - side].map_argument;
    }
}

static bool plan_operands(ptx_plan *plan, refusal *why) {
    const kernel_spec *spec = &plan->spec;
    bool transposed_a = spec->layout == CROC_TN || spec->layout == CROC_TT;
    bool transposed_b = spec->layout == CROC_NT || spec->layout == CROC_TT;
    plan->a = (ptx_operand){.name = "a",
                            .side = ROWS,
                            .argument = offsetof(croc_gemm_args, a),
                            .stride_argument = stride_argument(offsetof(croc_gemm_args, a), transposed_a),
                            .map_argument = offsetof(croc_gemm_mapped_args, a),
                            .array_flag = CROC_GEMM_A_IS_ARRAY,
                            .k_major = transposed_a,
                            .multicast_size = 1};
    plan->b = (ptx_operand){.name = "b",
                            .side = COLUMNS,
                            .argument = offsetof(croc_gemm_args, b),
                            .stride_argument = stride_argument(offsetof(croc_gemm_args, b), transposed_b),
                            .map_argument = offsetof(croc_gemm_mapped_args, b),
                            .array_flag = CROC_GEMM_B_IS_ARRAY,
                            .k_major = !transposed_b,
                            .stage_offset = plan->block_m * spec->tile_k * plan->element_bytes,
                            .multicast_size = plan->cluster};
    if (plan->is_swapped) {
        swap_arguments(&plan->a, &plan->b);
    }
    plan->column_gap = plan->atom->math == MATH_MMA && plan->b.k_major ? 4 : 1;
    uint32_t least_width = plan->b.k_major ? GROUP_WIDTH_STEP : LINE_BYTES / plan->element_bytes;
    plan->width_step = plan->takes_groups ? least_width : plan->warp_tile_n;
    if (plan->takes_groups && plan->warp_tile_n % least_width) {
        return refuse(why, "a tile for groups must have a multiple of %u columns", plan->width_step);
    }
    plan->stage_bytes = (plan->block_m + spec->tile_n) * spec->tile_k * plan->element_bytes;
    return !plan->stages || (plan_operand(plan, &plan->a, plan->block_m, plan->warp_tile_m, why) &&
                             plan_operand(plan, &plan->b, spec->tile_n, plan->warp_tile_n, why));
}

/* Staging takes what the pipeline leaves: each slot more lets a store overlap more of the next tile. */
static void plan_staging(ptx_plan *plan, uint32_t room) {
    if (plan->loader != LOADER_TMA || plan->atom->math != MATH_WGMMA || plan->warp_tile_n % MATRIX_LINES) {
        return;
    }
    uint32_t warp_tiles = ptx_warp_tile_count(plan);
    for (uint32_t lines = 64; lines >= (plan->is_swapped ? 64U : 16U); lines /= 2) {
        uint32_t slots = room / (warp_tiles * plan->atom->m * lines * plan->output_bytes);
        bool overlaps_little = plan->warp_tile_n >= lines && -plan->warp_tile_n % lines * 8 <= plan->warp_tile_n;
        if (overlaps_little && slots >= 2) {
            plan->store_lines = lines;
            plan->store_slots = croc_min_u32(slots, plan->atoms_m * ptx_subtiles_per_row(plan) + 1);
            plan->barrier_offset += warp_tiles * plan->store_slots * ptx_subtile_bytes(plan);
            return;
        }
    }
}

static bool plan_shared_memory(ptx_plan *plan, refusal *why) {
    uint32_t limit = SM_SHARED_BYTES / plan->resident - RESERVED_SHARED_BYTES;
    uint32_t barrier_bytes = 2 * plan->stages * BARRIER_BYTES;
    uint32_t scales = plan->block_m + plan->spec.tile_n / ptx_scale_spacing(plan, COLUMNS);
    plan->scale_bytes = ptx_is_scaled(plan) ? (uint32_t)croc_round_up((uint64_t)scales * WORD_BYTES, BARRIER_BYTES) : 0;
    uint64_t needed = (uint64_t)plan->stages * (plan->stage_bytes + plan->scale_bytes) + barrier_bytes;
    if (needed > limit) {
        return refuse(why, "%u stages take %llu bytes of shared memory, and %u are there", plan->stages,
                      (unsigned long long)needed, limit);
    }
    plan->store_offset = plan->barrier_offset = plan->stages * plan->stage_bytes;
    plan_staging(plan, limit - (uint32_t)needed);
    plan->scale_offset = plan->barrier_offset;
    plan->barrier_offset += plan->stages * plan->scale_bytes;
    plan->shared_bytes = plan->barrier_offset + barrier_bytes;
    return true;
}

static bool plan_registers(ptx_plan *plan, refusal *why) {
    uint32_t even_share = SM_REGISTERS / (plan->threads * plan->resident) / REGISTER_STEP * REGISTER_STEP;
    uint32_t needed =
        plan->parts * plan->accumulators * plan->atom->accumulator->bytes / 4 + plan->atom->spare_registers;
    uint32_t for_producer =
        croc_min_u32(plan->loader == LOADER_TMA ? TMA_PRODUCER_REGISTERS : COPY_PRODUCER_REGISTERS, even_share);
    uint32_t given_up = plan->stages ? (even_share - for_producer) * WARPGROUP_THREADS : 0;
    uint32_t for_consumer = even_share + given_up / (plan->consumer_warps * WARP_THREADS);
    for_consumer = croc_min_u32(for_consumer / REGISTER_STEP * REGISTER_STEP, MAX_THREAD_REGISTERS);
    if (plan->sums != SUMS_FAST) {
        bool fits_whole = needed + plan->warp_tile_n / 2 <= for_consumer;
        plan->promoted_n = plan->is_swapped ? ptx_scale_spacing(plan, COLUMNS)
                           : fits_whole     ? plan->warp_tile_n
                                            : (plan->atoms_n + 1) / 2 * 8;
        needed += plan->promoted_n / 2;
    }
    if (needed > for_consumer) {
        return refuse(why, "a consumer thread needs %u registers, and can have %u", needed, for_consumer);
    }
    if (plan->sums == SUMS_SCALED) {
        /* The mainloop leaves some of the spare registers idle. */
        plan->early_scales = croc_min_u32(for_consumer - needed + IDLE_SPARE_REGISTERS, plan->promoted_n / 4) / 2 * 2;
        needed = croc_min_u32(needed + plan->early_scales, for_consumer);
    }
    if (plan->store_lines) {
        uint32_t without_slot = plan->atoms_m * ptx_subtiles_per_row(plan) + 1 - plan->store_slots;
        plan->deferred_subtiles = croc_min_u32(croc_min_u32(without_slot, ptx_subtiles_per_row(plan)),
                                               (for_consumer - needed) / ptx_subtile_registers(plan));
        needed += plan->deferred_subtiles * ptx_subtile_registers(plan);
    }
    plan->loads_bias_early =
        plan->fuses && plan->stages && !plan->is_swapped && needed + 2 * plan->atoms_m <= for_consumer;
    if (needed + REGISTER_STEP >= even_share && for_consumer > even_share) {
        plan->consumer_registers = for_consumer;
        plan->producer_registers = for_producer;
    }
    return true;
}

static bool plan_modes(ptx_plan *plan, refusal *why) {
    const kernel_spec *spec = &plan->spec;
    plan->fuses = croc_types[spec->type].accumulator == CROC_F32;
    plan->narrows = croc_is_fp8(spec->type);
    plan->output_bytes = plan->narrows ? 2 : croc_types[croc_types[spec->type].output].bytes;
    plan->sums = plan->narrows ? (ptx_sums)spec->options[OPTION_SUMS] : SUMS_FAST;
    plan->takes_groups = spec->options[OPTION_WORK] == WORK_GROUPS;
    plan->quantizes = plan->narrows && !plan->takes_groups;
    if (!plan->narrows && spec->options[OPTION_SUMS] != SUMS_PROMOTED) {
        return refuse(why, "only f8 has a choice of sums");
    }
    if (ptx_is_scaled(plan) && (plan->loader != LOADER_TMA || spec->tile_k != 1 << CROC_SCALED_DEPTH_SHIFT)) {
        return refuse(why, "scaled sums need the tma loader, and a tile that is %d deep", 1 << CROC_SCALED_DEPTH_SHIFT);
    }
    plan->is_swapped = plan->sums == SUMS_SQUARES;
    if (plan->is_swapped) {
        const kernel_spec *stated = plan->stated;
        plan->spec.tile_m = stated->tile_n;
        plan->spec.tile_n = stated->tile_m;
        plan->spec.waves_m = stated->waves_n;
        plan->spec.waves_n = stated->waves_m;
    }
    if (plan->is_swapped &&
        (spec->waves_n != 1 || spec->tile_n % (1 << CROC_SCALED_DEPTH_SHIFT) || spec->waves_m % WARPGROUP_WARPS)) {
        return refuse(why, "for squares, the rows must be a multiple of 128, and the waves 1 by a multiple of 4");
    }
    if (plan->takes_groups &&
        (plan->loader != LOADER_TMA || plan->output_bytes != 2 || ptx_is_scaled(plan) || spec->waves_n > 1)) {
        return refuse(why, "groups need the tma loader, f16, bf16 or f8 with no block scales, and one wave along n");
    }
    return true;
}

bool ptx_make_plan(const kernel_spec *spec, ptx_plan *plan, refusal *why) {
    *plan = (ptx_plan){.stated = spec,
                       .spec = *spec,
                       .atom = &atoms[spec->type],
                       .loader = (ptx_loader)spec->options[OPTION_LOADER],
                       .element_bytes = croc_types[spec->type].bytes,
                       .parts = croc_types[spec->type].is_complex ? 2 : 1,
                       .stages = spec->options[OPTION_STAGES],
                       .cluster = spec->options[OPTION_CLUSTER],
                       .resident = spec->options[OPTION_RESIDENT]};
    if (plan->stages < 2 || plan->cluster < 1 || plan->resident < 1) {
        return refuse(why, "stages must be at least 2, and cluster and resident at least 1");
    }
    if (plan->loader == LOADER_DIRECT) {
        plan->atom = &direct_atoms[spec->type];
        plan->stages = 0;
    }
    if (!plan->atom->input) {
        return refuse(why, "the %s loader has no multiply instruction for %s", loader_words[plan->loader],
                      croc_types[spec->type].name);
    }
    if (plan->atom->math == MATH_WGMMA && plan->element_bytes != 2 && spec->layout != CROC_TN) {
        return refuse(why, "wgmma transposes only 16-bit types, so the layout must be TN");
    }
    if (plan->cluster > 1 && plan->loader != LOADER_TMA) {
        return refuse(why, "only the tma loader shares a tile within a cluster");
    }
    return plan_modes(plan, why) && plan_warp_tiles(plan, why) && plan_operands(plan, why) &&
           plan_shared_memory(plan, why) && plan_registers(plan, why);
}

uint32_t ptx_operand_offset(const ptx_plan *plan, const ptx_operand *operand, uint32_t position, uint32_t k) {
    uint32_t byte = (operand->k_major ? k : position) * plan->element_bytes;
    uint32_t line = operand->k_major ? position : k;
    return (byte / LINE_BYTES * operand->lines + line) * LINE_BYTES + byte % LINE_BYTES;
}

static uint32_t capabilities_of(const ptx_plan *plan) {
    static const uint32_t of_sums[] = {[SUMS_FAST] = CROC_SUMS_FAST,
                                       [SUMS_SCALED] = CROC_SCALES_BLOCKS,
                                       [SUMS_SQUARES] = CROC_SCALES_BLOCKS | CROC_SCALES_SQUARES};
    return (plan->fuses ? CROC_FUSES : 0) | (plan->narrows ? CROC_NARROWS | CROC_MIXES | of_sums[plan->sums] : 0) |
           (plan->quantizes ? CROC_QUANTIZES : 0) | (plan->takes_groups ? CROC_TAKES_GROUPS : 0);
}

croc_kernel_traits ptx_traits(const ptx_plan *plan) {
    const kernel_spec *spec = &plan->spec;
    bool mapped = plan->loader == LOADER_TMA;
    uint32_t multiply_cycles = plan->block_m * spec->tile_n * spec->tile_k / plan->atom->fmas_per_cycle;
    if (plan->sums == SUMS_SCALED) {
        /* Each thread's scales for its columns take a cycle of shared memory apiece, in each warp. */
        multiply_cycles += plan->consumer_warps * plan->accumulators / 2;
    }
    uint32_t load_cycles = plan->stage_bytes / LOADED_BYTES_PER_CYCLE;
    return (croc_kernel_traits){
        .tile_m = plan->stated->tile_m,
        .tile_n = plan->stated->tile_n,
        .tile_k = spec->tile_k,
        .band_height = BAND_TILES,
        .threads = plan->threads,
        .dynamic_shared_bytes = plan->shared_bytes,
        .cluster = plan->cluster,
        .reach_percent = plan->cluster > 2 ? LARGE_CLUSTER_REACH_PERCENT : 100,
        .persistent = 1,
        .alignment = mapped ? TMA_ALIGNMENT : plan->element_bytes / plan->parts,
        .box_a = mapped ? (plan->is_swapped ? plan->b : plan->a).box_lines : 0,
        .box_b = mapped ? (plan->is_swapped ? plan->a : plan->b).box_lines : 0,
        .box_d = plan->store_lines,
        .capabilities = capabilities_of(plan),
        .resident = plan->resident,
        .step_cycles = croc_max_u32(multiply_cycles, load_cycles),
        .latency_cycles = LOAD_LATENCY_CYCLES / croc_max_u32(plan->stages, 1),
        .tile_cycles = LOAD_LATENCY_CYCLES + plan->accumulators * ACCUMULATOR_CYCLES,
    };
}
