#include "stages.h"

#include "fusion.h"
#include "mapped_args.h"
#include "microscaling.h"
#include "multiply.h"
#include "saturating.h"

/* A generated kernel gets through a tile about this many times as fast as the portable one. So a panel with fewer tiles
 * than the compute units over this number would lose to the portable kernel on all of D. */
enum { GENERATED_SPEEDUP = 8 };

/* A cut at a multiple of this splits no kernel's tile. */
enum { WIDEST_TILE = 256 };

static const croc_input *input_of(const croc_fused_problem *problem, size_t side) {
    return side == 0 ? &problem->a : &problem->b;
}

bool croc_lines_are_rows(const croc_operand *at) {
    return at->column_stride != 0 && at->column_stride < at->row_stride;
}

bool croc_input_is_shared(const croc_input *input) {
    return input->view.at.batch_stride == 0 && input->scales.at.batch_stride == 0;
}

static bool has_128_blocks(const croc_input *input) {
    const croc_block_scales *scales = &input->scales;
    return croc_is_fp8(input->view.type) && input->rounding == input->view.type && scales->at.base &&
           !scales->is_exponent && scales->depth_shift == CROC_SCALED_DEPTH_SHIFT;
}

/* What FP8 kernels that read only along k would have to repack. They do that for whole operands, not by panels. */
static double repacked_bytes(const croc_fused_problem *problem) {
    double bytes = 0;
    for (size_t side = 0; side < 2; side++) {
        const croc_input *input = input_of(problem, side);
        const croc_operand_shape shape = croc_operand_shape_of(&input->view, problem->batches);
        if (!(shape.lines & CROC_LINES_ARE_ROWS) || shape.alignment < CROC_MAP_UNIT) {
            bytes += (double)croc_pad((uint64_t)problem->k, (uint64_t)(side == 0 ? problem->m : problem->n),
                                      shape.is_shared ? 1 : (uint64_t)problem->batches, CROC_MAP_UNIT)
                         .bytes;
        }
    }
    return bytes;
}

static croc_type fp8_kernel_type(const croc_catalog *catalog, croc_type a, croc_type b, bool can_repack) {
    croc_type type = croc_fp8_kernel_type(catalog, a, b);
    return can_repack || catalog->layouts[type] != 1U << CROC_TN ? type : CROC_BF16;
}

/* Whether the catalog has kernels that apply the problem's block scales themselves. */
static bool scales_in_kernel(const croc_catalog *catalog, const croc_fused_problem *problem, bool can_repack) {
    return has_128_blocks(&problem->a) && has_128_blocks(&problem->b) &&
           (catalog->capabilities[fp8_kernel_type(catalog, problem->a.view.type, problem->b.view.type, can_repack)] &
            CROC_SCALES_BLOCKS) &&
           !problem->a.swizzle && !problem->b.swizzle;
}

/* A type that holds each of the input's values exactly. bf16 has the range for a power of two as a scale. */
static croc_type exact_type(const croc_input *input, bool applies_scales) {
    croc_type type = input->view.type;
    if (input->rounding != type) {
        return (croc_type)input->rounding;
    }
    bool has_scales = applies_scales && input->scales.at.base;
    if (has_scales && !input->scales.is_exponent) {
        return CROC_F32;
    }
    if (input->packing || (has_scales && croc_is_fp8(type))) {
        return CROC_BF16;
    }
    return has_scales && type == CROC_F16 ? CROC_F32 : type;
}

/* Both 16-bit types hold every 8-bit float. */
static croc_type kernel_type(const croc_catalog *catalog, croc_type a, croc_type b, bool can_repack) {
    if (croc_is_fp8(a) && croc_is_fp8(b)) {
        return fp8_kernel_type(catalog, a, b, can_repack);
    }
    return a == b || croc_is_fp8(b) ? a : croc_is_fp8(a) ? b : CROC_F32;
}

static void choose_factors(const croc_queue *queue, const croc_catalog *catalog, const croc_fused_problem *problem,
                           croc_stages *stages) {
    if (croc_choose_mx_factors(catalog, problem, queue, stages)) {
        return;
    }
    bool can_repack =
        !croc_is_fp8((croc_type)problem->a.rounding) || repacked_bytes(problem) <= (double)croc_workspace_room(queue);
    stages->has_blocks = problem->k <= queue->device->max_extent && scales_in_kernel(catalog, problem, can_repack);
    const croc_type exact[] = {exact_type(&problem->a, !stages->has_blocks),
                               exact_type(&problem->b, !stages->has_blocks)};
    stages->kernel_type = kernel_type(catalog, exact[0], exact[1], can_repack);
    for (size_t side = 0; side < 2; side++) {
        const croc_input *input = input_of(problem, side);
        croc_type factor = stages->factors[side] = croc_is_fp8(stages->kernel_type) ? exact[side] : stages->kernel_type;
        stages->expands[side] = input->view.type != factor || input->rounding != factor || input->packing ||
                                input->swizzle || (input->scales.at.base && !stages->has_blocks);
        stages->blocks[side != croc_lines_are_rows(&problem->d.at)] = input->scales;
    }
}

bool croc_stages_can_use(const croc_queue *queue, const croc_catalog *catalog, const croc_fused_problem *problem,
                         uint32_t kernel) {
    croc_stages stages = {0};
    choose_factors(queue, catalog, problem, &stages);
    uint32_t modes =
        croc_modes_of(problem->allows_fast_sums, stages.has_blocks ? stages.blocks : NULL, stages.mx_modes, 0);
    return croc_kernel_takes(catalog, &catalog->kernels[kernel - 1], stages.factors[0], stages.factors[1],
                             problem->allows_xf32, modes);
}

/* Whether a kernel can apply the scalars, read C and write D by itself. */
static bool suits_kernel(const croc_fused_problem *problem, croc_type factor, uint32_t capabilities) {
    croc_type output = problem->d.type;
    bool takes_scalars = problem->alpha.type == problem->accumulator && problem->beta.type == problem->accumulator;
    bool takes_d =
        output == problem->accumulator || output == croc_types[factor].output ||
        ((capabilities & CROC_NARROWS) && croc_types[output].bytes == 2) ||
        ((capabilities & CROC_QUANTIZES) && croc_is_fp8(output) && croc_is_fnuz(output) == croc_is_fnuz(factor));
    bool takes_c =
        croc_value_is_zero(&problem->beta, problem->accumulator) ||
        (problem->c.type == output && croc_lines_are_rows(&problem->c.at) == croc_lines_are_rows(&problem->d.at));
    return takes_scalars && takes_d && takes_c;
}

static croc_epilogue_way choose_way(const croc_catalog *catalog, const croc_fused_problem *problem,
                                    croc_stages *stages) {
    uint32_t capabilities = catalog->capabilities[stages->kernel_type];
    const croc_fusion *fusion = &stages->fusion;
    stages->quantizes = croc_quantization_of(problem, &stages->quantization);
    if (!suits_kernel(problem, stages->kernel_type, capabilities) ||
        (stages->quantizes && !(capabilities & CROC_QUANTIZES)) ||
        !croc_fusion_of(problem, croc_lines_are_rows(&problem->d.at), &stages->fusion)) {
        return CROC_FINISHED;
    }
    bool has_only_bias = !fusion->scalars[0] && !fusion->row_scale.address && !fusion->column_scale.address &&
                         fusion->activation == CROC_IDENTITY;
    if (has_only_bias && !fusion->bias.address && !stages->quantizes) {
        return CROC_PLAIN;
    }
    if (capabilities & CROC_FUSES) {
        return CROC_FUSED;
    }
    bool serves_as_c = has_only_bias && fusion->bias.type == problem->d.type &&
                       fusion->bias.increment == croc_types[problem->d.type].bytes &&
                       croc_value_is_zero(&problem->beta, problem->accumulator);
    return serves_as_c ? CROC_BIAS_AS_C : CROC_FINISHED;
}

static croc_padding pad(croc_type type, bool by_rows, int64_t rows, int64_t columns, int64_t batches) {
    return croc_pad((uint64_t)(by_rows ? columns : rows) * croc_types[type].bytes, (uint64_t)(by_rows ? rows : columns),
                    (uint64_t)batches, 1);
}

/* Each copy lies the way that its source or destination does, so that no stage transposes, unless the kernel needs it.
 */
static bool expands_by_rows(const croc_stages *stages, const croc_input *input) {
    return stages->mx_modes || croc_lines_are_rows(&input->view.at);
}

static void size_panel(const croc_fused_problem *problem, croc_stages *stages) {
    const int64_t *extents = stages->panel.along;
    for (size_t side = 0; side < 2; side++) {
        const croc_input *input = input_of(problem, side);
        if (stages->expands[side]) {
            stages->expanded[side] = pad(stages->factors[side], expands_by_rows(stages, input), extents[side],
                                         problem->k, croc_input_is_shared(input) ? 1 : extents[CROC_BATCHES]);
        }
    }
    if (stages->way == CROC_FINISHED) {
        stages->product = pad(problem->accumulator, croc_lines_are_rows(&problem->d.at), extents[CROC_ROWS],
                              extents[CROC_COLUMNS], extents[CROC_BATCHES]);
    }
}

size_t croc_expanded_bytes(const croc_stages *stages) {
    return stages->scales[0].bytes + stages->scales[1].bytes + stages->expanded[0].bytes + stages->expanded[1].bytes;
}

static size_t panel_bytes(const croc_stages *stages) {
    size_t bytes = croc_size_plus(stages->product.bytes, stages->repacked_bytes);
    for (size_t side = 0; side < 2; side++) {
        bytes = croc_size_plus(bytes, croc_size_plus(stages->scales[side].bytes, stages->expanded[side].bytes));
    }
    return bytes;
}

/* Batches go first, since cutting them repeats no work. An axis that takes no workspace is left whole. */
static bool halve_panel(croc_stages *stages) {
    int64_t *extents = stages->panel.along;
    if (extents[CROC_BATCHES] > 1) {
        extents[CROC_BATCHES] -= extents[CROC_BATCHES] / 2;
        return true;
    }
    bool is_finished = stages->way == CROC_FINISHED;
    int64_t rows = is_finished || stages->expands[0] ? extents[CROC_ROWS] : 0;
    int64_t columns = is_finished || stages->expands[1] ? extents[CROC_COLUMNS] : 0;
    int64_t *longer = &extents[rows > columns ? CROC_ROWS : CROC_COLUMNS];
    if (rows <= CROC_FUSED_TILE && columns <= CROC_FUSED_TILE) {
        return false;
    }
    uint64_t unit = *longer > WIDEST_TILE ? WIDEST_TILE : CROC_FUSED_TILE;
    *longer = (int64_t)(croc_ceil((uint64_t)*longer, 2 * unit) * unit);
    return true;
}

static double tiles_of(const croc_span *panel) {
    return (double)croc_ceil((uint64_t)panel->along[CROC_ROWS], CROC_FUSED_TILE) *
           (double)croc_ceil((uint64_t)panel->along[CROC_COLUMNS], CROC_FUSED_TILE) *
           (double)panel->along[CROC_BATCHES];
}

bool croc_plan_stages(const croc_queue *queue, const croc_catalog *catalog, const croc_fused_problem *problem,
                      croc_stages *stages) {
    *stages = (croc_stages){.panel = {{problem->m, problem->n, problem->batches}}};
    choose_factors(queue, catalog, problem, stages);
    stages->way = choose_way(catalog, problem, stages);
    for (size_panel(problem, stages); panel_bytes(stages) > croc_workspace_room(queue); size_panel(problem, stages)) {
        if (!halve_panel(stages) || tiles_of(&stages->panel) * GENERATED_SPEEDUP < queue->device->units) {
            return false;
        }
    }
    return true;
}

static croc_view padded_view(uint64_t address, croc_type type, bool by_rows, const croc_padding *padded,
                             bool is_shared) {
    const croc_view by_columns = {{address, 0, croc_types[type].bytes, (int64_t)padded->line_stride,
                                   is_shared ? 0 : (int64_t)padded->matrix_stride},
                                  .type = type};
    return by_rows ? croc_view_transposed(by_columns) : by_columns;
}

/* The GEMM that writes D itself. */
static void aim_at_d(const croc_fused_problem *problem, const croc_stages *stages, const int64_t first[],
                     croc_problem *gemm) {
    const croc_broadcast *bias = &problem->epilogue.bias;
    gemm->alpha = problem->alpha;
    gemm->beta = problem->beta;
    gemm->c = problem->c;
    gemm->d = problem->d;
    if (stages->way == CROC_BIAS_AS_C) {
        gemm->beta = croc_value_one(problem->accumulator);
        gemm->c = (croc_view){{bias->address, 0, bias->increment, 0, bias->batch_stride}, .type = problem->d.type};
    }
    croc_view_advance(&gemm->c, first[CROC_ROWS], first[CROC_COLUMNS], first[CROC_BATCHES]);
    croc_view_advance(&gemm->d, first[CROC_ROWS], first[CROC_COLUMNS], first[CROC_BATCHES]);
}

croc_panel croc_panel_at(const croc_fused_problem *problem, const croc_stages *stages, uint64_t workspace,
                         croc_span first) {
    const int64_t whole[] = {problem->m, problem->n, problem->batches};
    croc_panel panel = {.first = first};
    workspace += stages->scales[0].bytes + stages->scales[1].bytes;
    for (size_t axis = 0; axis < CROC_AXIS_COUNT; axis++) {
        panel.size.along[axis] = croc_min(stages->panel.along[axis], whole[axis] - first.along[axis]);
    }
    for (size_t side = 0; side < 2; side++) {
        const croc_input *input = input_of(problem, side);
        panel.inputs[side] = input->packing ? croc_mx_view(input, stages->factors[side]) : input->view;
        croc_view_advance(&panel.inputs[side], first.along[side], 0, first.along[CROC_BATCHES]);
        if (stages->expands[side]) {
            panel.inputs[side] = padded_view(workspace, stages->factors[side], expands_by_rows(stages, input),
                                             &stages->expanded[side], croc_input_is_shared(input));
            workspace += stages->expanded[side].bytes;
        }
    }
    bool by_rows = croc_lines_are_rows(&problem->d.at);
    croc_problem *gemm = &panel.gemm;
    *gemm = (croc_problem){panel.size.along[by_rows],
                           panel.size.along[!by_rows],
                           problem->k,
                           panel.size.along[CROC_BATCHES],
                           panel.inputs[by_rows],
                           croc_view_transposed(panel.inputs[!by_rows]),
                           .d = padded_view(0, problem->accumulator, by_rows, &stages->product, false),
                           .alpha = croc_value_one(problem->accumulator),
                           .a_rounding = stages->factors[by_rows],
                           .b_rounding = stages->factors[!by_rows],
                           .allows_xf32 = problem->allows_xf32,
                           .allows_fast_sums = problem->allows_fast_sums,
                           .blocks = stages->has_blocks ? stages->blocks : NULL,
                           .mx_modes = stages->mx_modes,
                           .corner = {first.along[by_rows], first.along[!by_rows], first.along[CROC_BATCHES]}};
    if (stages->way != CROC_FINISHED) {
        aim_at_d(problem, stages, first.along, gemm);
    }
    if (by_rows) {
        gemm->c = croc_view_transposed(gemm->c);
        gemm->d = croc_view_transposed(gemm->d);
    }
    croc_multiply_simplify(gemm);
    return panel;
}
