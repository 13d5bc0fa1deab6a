#include "launch.h"

#include "portable.h"
#include "select.h"

#include <string.h>

/* The argument blocks start alike. */
typedef union {
    croc_gemm_args common;
    croc_gemm_fused_args fused;
    croc_gemm_quantizing_args quantizing;
    croc_gemm_mx_args mx;
    croc_gemm_mapped_args mapped;
    croc_gemm_scaled_args scaled;
    croc_gemm_grouped_args grouped;
    croc_gemm_unmapped_grouped_args unmapped_grouped;
    croc_portable_args portable;
} argument_block;

static uint32_t bit(bool is_set, croc_gemm_flag flag) {
    return (uint32_t)is_set << flag;
}

static uint32_t triangle_flags(void) {
    return bit(true, CROC_GEMM_LOWER) | bit(true, CROC_GEMM_UPPER);
}

static bool is_half(const croc_value *value) {
    return value->is_address && value->type == CROC_F16;
}

static bool is_folded(const croc_launch *launch, const croc_problem *problem) {
    const croc_kernel_traits *traits = launch->traits;
    return problem->triangle != CROC_WHOLE && traits->persistent && traits->tile_m == traits->tile_n;
}

static uint32_t output_flags(const croc_launch *launch, croc_type output) {
    const croc_type_info *type = &croc_types[launch->type];
    if (launch->layout == CROC_ANY_LAYOUT) {
        return 0;
    }
    if (output == type->output || output == type->accumulator) {
        return bit(launch->has_partials || output != type->output, CROC_GEMM_ACCUMULATOR_OUTPUT);
    }
    if (croc_is_fp8(output)) {
        return bit(true, CROC_GEMM_FP8_OUTPUT) | bit(croc_is_e5m2(output), CROC_GEMM_OUTPUT_IS_E5M2);
    }
    return bit(true, output == CROC_F16 ? CROC_GEMM_F16_OUTPUT : CROC_GEMM_BF16_OUTPUT);
}

static uint32_t input_flags(const croc_problem *problem) {
    return bit(problem->a.is_conjugate, CROC_GEMM_CONJUGATE_A) | bit(problem->b.is_conjugate, CROC_GEMM_CONJUGATE_B) |
           bit(problem->skips_zeros[0], CROC_GEMM_SKIPS_ZEROS_OF_A) |
           bit(problem->skips_zeros[1], CROC_GEMM_SKIPS_ZEROS_OF_B) |
           bit(croc_is_e5m2(problem->a.type), CROC_GEMM_A_IS_E5M2) |
           bit(croc_is_e5m2(problem->b.type), CROC_GEMM_B_IS_E5M2);
}

static uint32_t flags_of(const croc_launch *launch, const croc_problem *problem) {
    return bit(problem->a.is_array, CROC_GEMM_A_IS_ARRAY) | bit(problem->b.is_array, CROC_GEMM_B_IS_ARRAY) |
           bit(problem->c.is_array, CROC_GEMM_C_IS_ARRAY) | bit(problem->d.is_array, CROC_GEMM_D_IS_ARRAY) |
           bit(problem->alpha.is_address, CROC_GEMM_ALPHA_IS_ADDRESS) |
           bit(problem->beta.is_address, CROC_GEMM_BETA_IS_ADDRESS) |
           bit(is_half(&problem->alpha) || is_half(&problem->beta), CROC_GEMM_ADDRESSED_HALVES) |
           output_flags(launch, problem->d.type) | input_flags(problem) |
           bit(problem->triangle == CROC_LOWER, CROC_GEMM_LOWER) |
           bit(problem->triangle == CROC_UPPER, CROC_GEMM_UPPER) | bit(is_folded(launch, problem), CROC_GEMM_FOLDED);
}

static void number_items(croc_gemm_args *args, const croc_launch *launch, uint64_t rows, uint64_t columns) {
    uint64_t height = croc_min(launch->traits->band_height, rows);
    args->full_bands = (uint32_t)(rows / height);
    args->tiles = croc_divisor_of(rows * columns);
    args->splits = croc_divisor_of(launch->splits);
    args->band_tiles = croc_divisor_of(height * columns);
    args->band_height = croc_divisor_of(height);
    args->last_band_height = rows % height ? croc_divisor_of(rows % height) : args->band_height;
}

static croc_tensor tensor_of(const croc_launch *launch, const croc_view *view, croc_type type, bool is_transposed,
                             const uint64_t extents[3], uint32_t box_lines) {
    uint64_t line_stride = (uint64_t)(is_transposed ? view->at.row_stride : view->at.column_stride);
    uint64_t batch_stride = (uint64_t)croc_batch_stride_of(view, (int64_t)extents[2]);
    croc_tensor tensor = {view->at.base + (uint64_t)view->at.offset,
                          type,
                          {extents[is_transposed], extents[!is_transposed], batch_stride ? extents[2] : 1, 1},
                          {line_stride, batch_stride ? batch_stride : line_stride, line_stride},
                          .box_lines = box_lines};
    if (launch->groups) {
        tensor.extents[1] = CROC_GROUP_LINES;
    }
    if (view->is_array || launch->groups) {
        tensor.address = (launch->groups ? launch->groups->records : view->at.base) / CROC_MAP_UNIT * CROC_MAP_UNIT;
        tensor.strides[1] = CROC_MAP_UNIT;
        tensor.strides[2] = (uint64_t)1 << CROC_MAP_HIGH_SHIFT;
        tensor.extents[2] = tensor.strides[2] / CROC_MAP_UNIT;
        tensor.extents[3] = (uint64_t)1 << (64 - CROC_MAP_HIGH_SHIFT);
    }
    return tensor;
}

static croc_result map_factor(const croc_device *device, const croc_launch *launch, const croc_view *view, size_t side,
                              uint64_t batches, croc_gemm_mapped_args *args) {
    const croc_kernel_traits *traits = launch->traits;
    uint64_t rows = side == 0 ? args->common.m : args->common.k;
    uint64_t columns = side == 0 ? args->common.k : args->common.n;
    bool is_transposed = launch->layout & (side == 0 ? CROC_TN : CROC_NT);
    croc_tensor tensor =
        tensor_of(launch, view, launch->type, is_transposed, (const uint64_t[]){rows, columns, batches},
                  side == 0 ? traits->box_a : traits->box_b);
    if (is_transposed == (side == 0)) {
        tensor.box_lines = (uint32_t)croc_min(tensor.box_lines, tensor.extents[1]);
        /* A factor that is read once streams from memory, which is a few percent faster in longer runs. */
        tensor.fetches_ahead = side == 0 ? args->common.n <= traits->tile_n : args->common.m <= traits->tile_m;
    }
    return croc_device_map(device, &tensor, side == 0 ? &args->a : &args->b);
}

/* C or D, if it allows that. */
static croc_result map_output(const croc_device *device, const croc_launch *launch, const croc_view *view,
                              uint64_t batches, croc_gemm_flag flag, croc_gemm_mapped_args *args) {
    croc_gemm_args *common = &args->common;
    const croc_operand_shape shape = croc_operand_shape_of(view, (int64_t)batches);
    uint32_t obstacles = bit(true, CROC_GEMM_ACCUMULATOR_OUTPUT) | triangle_flags();
    /* The boxes of a kernel that narrows are for 16 bits. */
    bool fits_box = !(launch->traits->capabilities & CROC_NARROWS) || croc_types[view->type].bytes == 2;
    if (!launch->traits->box_d || !fits_box || !shape.is_mappable || shape.alignment < CROC_MAP_UNIT ||
        (common->flags & obstacles)) {
        return CROC_OK;
    }
    common->flags |= bit(true, flag);
    const croc_tensor tensor = tensor_of(launch, view, view->type, false,
                                         (const uint64_t[]){common->m, common->n, batches}, launch->traits->box_d);
    return croc_device_map(device, &tensor, flag == CROC_GEMM_D_IS_MAPPED ? &args->d : &args->c);
}

static croc_result map_operands(const croc_device *device, const croc_launch *launch, const croc_problem *problem,
                                croc_gemm_mapped_args *args) {
    uint64_t batches = (uint64_t)problem->batches;
    croc_result result = CROC_OK;
    for (size_t side = 0; side < 2 && problem->k > 0 && !result; side++) {
        result = map_factor(device, launch, side == 0 ? &problem->a : &problem->b, side, batches, args);
    }
    result = result ? result : map_output(device, launch, &problem->d, batches, CROC_GEMM_D_IS_MAPPED, args);
    bool has_arrays = problem->a.is_array || problem->b.is_array || problem->c.is_array || launch->groups;
    if (result || has_arrays || !croc_reads_c(problem)) {
        return result;
    }
    uint32_t *flags = &args->common.flags;
    if (*flags & CROC_FUSION_FLAGS) {
        bool is_d = memcmp(&args->common.c, &args->common.d, sizeof args->common.c) == 0 && !problem->d.is_array;
        *flags |= bit(is_d && (*flags & bit(true, CROC_GEMM_D_IS_MAPPED)), CROC_GEMM_C_IS_MAPPED);
        return CROC_OK;
    }
    return map_output(device, launch, &problem->c, batches, CROC_GEMM_C_IS_MAPPED, args);
}

static croc_result launch_items(const croc_queue *queue, const croc_launch *launch, argument_block *block,
                                uint64_t items) {
    const croc_kernel_traits *traits = launch->traits;
    size_t bytes = traits->capabilities & CROC_FUSES ? sizeof block->fused : sizeof block->common;
    bytes = traits->capabilities & CROC_QUANTIZES ? sizeof block->quantizing : bytes;
    bytes = traits->box_a ? sizeof block->mapped : bytes;
    bytes = traits->capabilities & CROC_SCALES_BLOCKS ? sizeof block->scaled : bytes;
    bytes = traits->capabilities & CROC_MICROSCALES ? sizeof block->mx : bytes;
    uint64_t most_clusters = croc_max(queue->device->max_groups / traits->cluster, 1);
    /* A fixed share of the items would give some groups far more of an unfolded triangle than others. */
    bool has_idle_items =
        (block->common.flags & triangle_flags()) && !(block->common.flags & bit(true, CROC_GEMM_FOLDED));
    bool persists = traits->persistent && !(has_idle_items && block->common.tiles.value > 1);
    uint64_t most_items = persists ? items : most_clusters;
    if (persists) {
        most_clusters = croc_slots(traits, queue->device->units) * traits->resident;
    }
    croc_result result = CROC_OK;
    for (uint64_t first = 0; first < items && !result; first += most_items) {
        block->common.first_item = (uint32_t)first;
        block->common.item_count = (uint32_t)croc_min(items - first, most_items);
        uint32_t groups = (uint32_t)croc_min(block->common.item_count, most_clusters) * traits->cluster;
        result = croc_queue_launch(queue, launch->function, groups, block,
                                   launch->layout == CROC_ANY_LAYOUT ? sizeof block->portable : bytes);
    }
    return result;
}

/* Only the device knows how many items there are, so the grid fills it. */
static croc_result launch_groups(const croc_queue *queue, const croc_launch *launch, argument_block *block) {
    const croc_kernel_traits *traits = launch->traits;
    uint64_t clusters = croc_min(croc_slots(traits, queue->device->units) * traits->resident,
                                 croc_max(queue->device->max_groups / traits->cluster, 1));
    if (!traits->box_a) {
        block->unmapped_grouped.groups = *launch->groups;
        block->unmapped_grouped.workgroups = (uint32_t)clusters;
        return croc_queue_launch(queue, launch->function, (uint32_t)clusters, block, sizeof block->unmapped_grouped);
    }
    block->grouped.groups = *launch->groups;
    return croc_queue_launch(queue, launch->function, (uint32_t)clusters * traits->cluster, block,
                             sizeof block->grouped);
}

static void set_operand(croc_operand *operand, const croc_view *view, int64_t batches) {
    *operand = view->at;
    operand->batch_stride = croc_batch_stride_of(view, batches);
}

/* Returns whether it is there. */
static bool advance_vector(croc_broadcast *vector, int64_t line, int64_t batch) {
    bool is_there = vector->address != 0;
    vector->address += (uint64_t)(line * vector->increment + batch * vector->batch_stride);
    return is_there;
}

static void set_fusion(const croc_problem *problem, croc_gemm_args *args, croc_fusion *fusion) {
    const croc_corner *at = &problem->corner;
    *fusion = *problem->ending->fusion;
    args->flags |= bit(fusion->scalars[0], CROC_GEMM_FIRST_SCALAR) | bit(fusion->scalars[1], CROC_GEMM_SECOND_SCALAR) |
                   bit(advance_vector(&fusion->row_scale, at->row, at->batch), CROC_GEMM_ROW_SCALE) |
                   bit(advance_vector(&fusion->column_scale, at->column, at->batch), CROC_GEMM_COLUMN_SCALE) |
                   bit(advance_vector(&fusion->bias, at->row, at->batch), CROC_GEMM_BIAS) |
                   bit(fusion->activation != CROC_IDENTITY, CROC_GEMM_ACTIVATION);
}

static void set_quantization(const croc_ending *ending, croc_gemm_args *args, croc_quantization *quantization) {
    const croc_quantization parts = ending && ending->quantization ? *ending->quantization : (croc_quantization){0};
    *quantization = parts;
    args->flags |=
        bit(parts.c_scale, CROC_GEMM_C_SCALE) | bit(parts.d_scale, CROC_GEMM_D_SCALE) | bit(parts.amax, CROC_GEMM_AMAX);
}

static croc_block_scales blocks_from(croc_block_scales scales, int64_t line, int64_t batch) {
    int64_t block = line >> scales.line_shift;
    scales.at.offset += block * scales.at.row_stride + batch * scales.at.batch_stride;
    scales.first_line = (uint32_t)(line - (block << scales.line_shift));
    return scales;
}

static croc_result launch_batches(const croc_queue *queue, const croc_launch *launch, const croc_problem *problem,
                                  uint64_t items_per_batch, argument_block *block) {
    set_operand(&block->common.a, &problem->a, problem->batches);
    set_operand(&block->common.b, &problem->b, problem->batches);
    set_operand(&block->common.c, &problem->c, problem->batches);
    set_operand(&block->common.d, &problem->d, problem->batches);
    block->common.flags = flags_of(launch, problem);
    if (problem->ending) {
        set_fusion(problem, &block->common, launch->traits->box_a ? &block->mapped.fusion : &block->fused.fusion);
    }
    if (launch->traits->capabilities & CROC_QUANTIZES) {
        set_quantization(problem->ending, &block->common,
                         launch->traits->box_a ? &block->mapped.quantization : &block->quantizing.quantization);
    }
    if (problem->blocks) {
        croc_block_scales *blocks = problem->mx_modes ? block->mx.blocks : block->scaled.blocks;
        blocks[0] = blocks_from(problem->blocks[0], problem->corner.row, problem->corner.batch);
        blocks[1] = blocks_from(problem->blocks[1], problem->corner.column, problem->corner.batch);
    }
    croc_result result = launch->traits->box_a ? map_operands(queue->device, launch, problem, &block->mapped) : CROC_OK;
    if (result) {
        return result;
    }
    return launch->groups ? launch_groups(queue, launch, block)
                          : launch_items(queue, launch, block, items_per_batch * (uint64_t)problem->batches);
}

static void fill_portable(croc_portable_args *args, const croc_launch *launch, const croc_problem *problem) {
    args->a_type = problem->a.type;
    args->b_type = problem->b.type;
    args->output_type = problem->d.type;
    args->a_rounding = problem->a_rounding;
    args->b_rounding = problem->b_rounding;
    args->rounding_mode = problem->rounding_mode;
    args->parts = launch->parts;
    args->row_bits = launch->row_bits;
    args->team_bits = launch->team_bits;
}

croc_result croc_launch_run(const croc_queue *queue, const croc_launch *launch, const croc_problem *problem) {
    uint64_t rows = croc_ceil((uint64_t)problem->m, launch->traits->tile_m);
    uint64_t columns = croc_ceil((uint64_t)problem->n, launch->traits->tile_n);
    if (is_folded(launch, problem)) {
        rows |= 1;
        columns = croc_ceil(columns, 2);
    }
    if (rows * columns > INT32_MAX / launch->splits) {
        return croc_fail(CROC_FAILED, "a matrix has more than 2^31 tiles. Cut it into several calls.");
    }
    if (queue->is_dry) {
        return CROC_OK;
    }
    argument_block block;
    block.fused = (croc_gemm_fused_args){.common = {.alpha = problem->alpha.bits,
                                                    .beta = problem->beta.bits,
                                                    .split_stride = launch->split_stride,
                                                    .m = (uint32_t)problem->m,
                                                    .n = (uint32_t)problem->n,
                                                    .k = (uint32_t)problem->k,
                                                    .k_per_split = launch->k_per_split}};
    bool walks_across = launch->traits->persistent;
    number_items(&block.common, launch, walks_across ? columns : rows, walks_across ? rows : columns);
    if (launch->layout == CROC_ANY_LAYOUT) {
        fill_portable(&block.portable, launch, problem);
    }
    uint64_t items_per_batch = rows * columns * launch->splits;
    if ((uint64_t)problem->batches * items_per_batch <= queue->device->max_items) {
        return launch_batches(queue, launch, problem, items_per_batch, &block);
    }
    uint64_t most_batches = croc_max(queue->device->max_items / items_per_batch, 1);
    croc_result result = CROC_OK;
    for (int64_t first = 0; first < problem->batches && !result; first += (int64_t)most_batches) {
        croc_problem part = *problem;
        part.batches = (int64_t)croc_min((uint64_t)(problem->batches - first), most_batches);
        croc_problem_advance(&part, (croc_corner){.batch = first});
        result = launch_batches(queue, launch, &part, items_per_batch, &block);
    }
    return result;
}
