/* Carries out a fused GEMM: in stages around a kernel of the catalog, or in the portable fused kernel. */
#include "matrix.h"
#include "microscaling.h"
#include "multiply.h"
#include "planned.h"
#include "portable.h"
#include "stages.h"

static const croc_portable fused_gemm = {"fused_gemm", "croc_fused_gemm", croc_fused_bundles};
static const croc_portable finish = {"fused_gemm", "croc_finish", croc_fused_bundles};
static const croc_portable expand = {"fused_gemm", "croc_expand", croc_fused_bundles};
static const croc_portable sum_lines = {"fused_gemm", "croc_sum_lines", croc_fused_bundles};

/* Enough to even out the last wave. */
enum { MOST_WORKGROUPS_PER_UNIT = 256 };

/* Of split-K, that croc_finish adds by itself. */
enum { MOST_FINISHED_PARTS = 8 };

/* Any address with the workspace's alignment will do for a plan. */
enum { PLANNED_WORKSPACE = CROC_WORKSPACE_ALIGNMENT };

static croc_type module_of(const croc_fused_problem *problem) {
    return problem->accumulator == CROC_F32 ? CROC_F32 : CROC_F64;
}

static int64_t tiles_along(int64_t extent) {
    return (int64_t)croc_ceil((uint64_t)extent, CROC_FUSED_TILE);
}

bool croc_fused_multiplies(const croc_fused_problem *problem) {
    return problem->m > 0 && problem->n > 0 && problem->k > 0 && problem->batches > 0 &&
           !croc_value_is_zero(&problem->alpha, problem->accumulator);
}

croc_result croc_fused_run_portable(const croc_queue *queue, croc_fused_args *args, double workgroups) {
    double most = (double)queue->device->units * MOST_WORKGROUPS_PER_UNIT;
    args->workgroups = (uint32_t)(workgroups < most ? workgroups : most);
    return croc_portable_launch(queue, &fused_gemm, module_of(&args->problem), &args->grid, sizeof *args,
                                args->workgroups, 1);
}

static croc_result launch_expand(const croc_queue *queue, croc_type module, croc_expand_args *args, int64_t batches) {
    return croc_portable_launch(queue, &expand, module, &args->grid, sizeof *args,
                                tiles_along(args->lines) * tiles_along(args->k),
                                croc_input_is_shared(&args->from) ? 1 : batches);
}

static croc_result expand_input(const croc_queue *queue, const croc_fused_problem *problem, const croc_stages *stages,
                                const croc_panel *panel, size_t side) {
    croc_expand_args args = {.from = side == 0 ? problem->a : problem->b,
                             .to = panel->inputs[side],
                             .lines = panel->size.along[side],
                             .k = problem->k,
                             .first_line = panel->first.along[side],
                             .first_batch = panel->first.along[CROC_BATCHES]};
    args.from.scales.at.base = stages->has_blocks ? 0 : args.from.scales.at.base;
    return launch_expand(queue, module_of(problem), &args, panel->size.along[CROC_BATCHES]);
}

static croc_result copy_scales(const croc_queue *queue, const croc_fused_problem *problem, croc_stages *stages,
                               uint64_t workspace) {
    croc_result result = CROC_OK;
    for (size_t side = 0; side < 2 && !result; workspace += stages->scales[side++].bytes) {
        if (stages->scales[side].bytes) {
            croc_expand_args args = croc_move_mx_scales(problem, stages, side, workspace);
            result = launch_expand(queue, CROC_F32, &args, problem->batches);
        }
    }
    return result;
}

/* The GEMM layer hands the ending back to `finish_piece`. */
typedef struct {
    croc_ending ending;
    const croc_fused_problem *problem;
    uint64_t row_sums;
} finisher;

/* Each column of tiles leaves its sums of the rows, a 64th of D, and a last kernel adds those. */
static croc_input row_sums_of(const croc_fused_problem *problem, uint64_t address) {
    croc_type type = module_of(problem);
    int64_t bytes = croc_types[type].bytes;
    int64_t column_bytes = problem->m * bytes;
    return (croc_input){{{address, 0, bytes, column_bytes, column_bytes * tiles_along(problem->n)}, .type = type},
                        .rounding = type};
}

/* The plain reduction shares many parts out among threads. It leaves their sum in the first. */
static croc_result reduce_in_place(const croc_queue *queue, const croc_problem *piece, uint32_t parts,
                                   int64_t part_stride) {
    const croc_problem sum = {piece->m, piece->n, piece->k, piece->batches, piece->a, .c = piece->a, .d = piece->a};
    croc_catalog *catalog = NULL;
    croc_result result = croc_catalog_of(queue->device, &catalog);
    return result ? result : croc_matrix_map(queue, catalog, &sum, parts, part_stride);
}

static croc_result finish_piece(const croc_queue *queue, const croc_problem *piece, uint32_t parts,
                                int64_t part_stride) {
    const finisher *self = (const finisher *)piece->ending;
    bool by_rows = croc_lines_are_rows(&self->problem->d.at);
    const int64_t first[] = {piece->corner.row, piece->corner.column};
    const int64_t size[] = {piece->m, piece->n};
    croc_fused_args args = {.problem = *self->problem,
                            .row_sums = row_sums_of(self->problem, self->row_sums).view.at,
                            .product = (by_rows ? croc_view_transposed(piece->a) : piece->a).at,
                            .part_stride = part_stride,
                            .parts = parts <= MOST_FINISHED_PARTS ? parts : 1,
                            .first_row = first[by_rows],
                            .first_column = first[!by_rows],
                            .first_batch = piece->corner.batch,
                            .tile_rows = tiles_along(size[by_rows])};
    args.problem.m = first[by_rows] + size[by_rows];
    args.problem.n = first[!by_rows] + size[!by_rows];
    croc_result result = args.parts < parts ? reduce_in_place(queue, piece, parts, part_stride) : CROC_OK;
    return result ? result
                  : croc_portable_launch(queue, &finish, module_of(self->problem), &args.grid, sizeof args,
                                         args.tile_rows * tiles_along(size[!by_rows]), piece->batches);
}

static finisher finisher_of(const croc_fused_problem *problem, const croc_stages *stages, uint64_t row_sums) {
    return (finisher){{stages->way == CROC_FUSED ? &stages->fusion : NULL,
                       stages->quantizes ? &stages->quantization : NULL, finish_piece},
                      problem,
                      row_sums};
}

static croc_panel panel_at(const finisher *end, const croc_stages *stages, uint64_t workspace, croc_span first) {
    croc_panel panel = croc_panel_at(end->problem, stages, workspace, first);
    panel.gemm.ending = stages->way == CROC_FUSED || stages->way == CROC_FINISHED ? &end->ending : NULL;
    return panel;
}

/* A tail could start within a column of tiles, whose row sums have one place. A demand for split-K rules one out. */
static croc_result multiply_panel(croc_context *context, const croc_catalog *catalog, const croc_problem *gemm,
                                  bool sums_rows, croc_choice preferred) {
    bool serves = !preferred.kernel || croc_gemm_plan(context, catalog, gemm, preferred).kernel;
    croc_choice choice = serves ? preferred : (croc_choice){0};
    choice.splits = sums_rows ? croc_gemm_plan(context, catalog, gemm, choice).splits : choice.splits;
    return croc_multiply(context, gemm, choice);
}

/* Whether the workspace still holds this input from the panel before. */
static bool is_expanded(const croc_fused_problem *problem, const croc_panel *before, const croc_panel *panel,
                        size_t side) {
    return before->size.along[side] > 0 && before->first.along[side] == panel->first.along[side] &&
           (before->first.along[CROC_BATCHES] == panel->first.along[CROC_BATCHES] ||
            croc_input_is_shared(side == 0 ? &problem->a : &problem->b));
}

/* Gives CROC_UNSUITED if no kernel serves the first panel, and so none has run. */
static croc_result run_panels(croc_context *context, const croc_catalog *catalog, const finisher *end,
                              const croc_stages *stages, uint64_t workspace, croc_choice preferred) {
    const croc_fused_problem *problem = end->problem;
    croc_result result = CROC_OK;
    croc_panel before = {0};
    const int64_t *along = stages->panel.along;
    const croc_corner whole = {problem->m, problem->n, problem->batches};
    const croc_corner size = {along[CROC_ROWS], along[CROC_COLUMNS], along[CROC_BATCHES]};
    croc_corner at = {0};
    for (bool has_more = true; has_more && !result; has_more = croc_next_corner(&at, whole, size)) {
        const croc_panel panel = panel_at(end, stages, workspace, (croc_span){{at.row, at.column, at.batch}});
        for (size_t side = 0; side < 2 && !result; side++) {
            if (stages->expands[side] && !is_expanded(problem, &before, &panel, side)) {
                result = expand_input(&context->queue, problem, stages, &panel, side);
            }
        }
        result =
            result ? result
                   : multiply_panel(context, catalog, &panel.gemm, problem->epilogue.sums == CROC_SUMS_OF_D, preferred);
        if (result == CROC_UNSUITED && before.gemm.m > 0) {
            return croc_fail(CROC_FAILED, "no kernel serves a part of the product. Lend the call more workspace.");
        }
        before = panel;
    }
    return result;
}

static bool plan_stages(const croc_queue *queue, const croc_catalog *catalog, const croc_fused_problem *problem,
                        croc_stages *stages) {
    uint32_t most = queue->device->max_extent;
    bool cuts_row_sums = problem->epilogue.sums == CROC_SUMS_OF_D && problem->n > most && most % CROC_FUSED_TILE;
    return croc_fused_multiplies(problem) && !cuts_row_sums && croc_plan_stages(queue, catalog, problem, stages);
}

static croc_result run_product(croc_context *context, const croc_fused_problem *problem, uint64_t row_sums,
                               croc_choice preferred) {
    croc_queue *queue = &context->queue;
    croc_catalog *catalog = NULL;
    croc_result result = croc_catalog_of(queue->device, &catalog);
    if (result) {
        return result;
    }
    croc_stages stages;
    croc_scratch scratch;
    if (preferred.kernel <= catalog->count && plan_stages(queue, catalog, problem, &stages) &&
        croc_workspace_take(queue, croc_expanded_bytes(&stages), &scratch)) {
        const finisher end = finisher_of(problem, &stages, row_sums);
        result = copy_scales(queue, problem, &stages, scratch.address);
        result = result ? result : run_panels(context, catalog, &end, &stages, scratch.address, preferred);
        result = croc_return_after(queue, &scratch, result);
        if (result != CROC_UNSUITED) {
            return result;
        }
    }
    croc_fused_args args = {.problem = *problem, .row_sums = row_sums_of(problem, row_sums).view.at};
    return croc_fused_run_portable(
        queue, &args, (double)tiles_along(problem->m) * (double)tiles_along(problem->n) * (double)problem->batches);
}

static croc_result sum(const croc_queue *queue, const croc_fused_problem *problem, const croc_input *from,
                       int64_t lines, int64_t k, croc_broadcast to) {
    int64_t batches = to.batch_stride ? problem->batches : croc_min(problem->batches, 1);
    croc_sum_args args = {.from = *from, .to = to, .lines = lines, .k = k, .first_batch = problem->batches - batches};
    return croc_portable_launch(queue, &sum_lines, module_of(problem), &args.grid, sizeof args,
                                (int64_t)croc_ceil((uint64_t)lines, CROC_SUMMED_LINES), batches);
}

static size_t row_sums_bytes(const croc_fused_problem *problem) {
    return problem->epilogue.sums == CROC_SUMS_OF_D
               ? (size_t)(row_sums_of(problem, 0).view.at.batch_stride * problem->batches)
               : 0;
}

/* An empty sum is 0. */
static croc_result clear_amax(const croc_queue *queue, const croc_fused_problem *problem) {
    croc_sum_args args = {.to = {problem->epilogue.amax, .type = module_of(problem)}, .lines = 1};
    return croc_portable_launch(queue, &sum_lines, module_of(problem), &args.grid, sizeof args, 1, 1);
}

croc_result croc_fused_run(croc_context *context, const croc_fused_problem *problem, croc_choice preferred) {
    croc_queue *queue = &context->queue;
    const croc_epilogue *parts = &problem->epilogue;
    croc_result result = parts->amax ? clear_amax(queue, problem) : CROC_OK;
    if (result || parts->sums == CROC_NO_SUMS) {
        return result ? result : run_product(context, problem, 0, preferred);
    }
    if (parts->sums != CROC_SUMS_OF_D) {
        bool is_a = parts->sums == CROC_SUMS_OF_A;
        result = sum(queue, problem, is_a ? &problem->a : &problem->b, is_a ? problem->m : problem->n, problem->k,
                     parts->bias_gradient);
        return result ? result : run_product(context, problem, 0, preferred);
    }
    croc_scratch scratch;
    result = croc_workspace_insist(queue, row_sums_bytes(problem), &scratch);
    const croc_input row_sums = row_sums_of(problem, scratch.address);
    result = result ? result : run_product(context, problem, scratch.address, preferred);
    result =
        result ? result : sum(queue, problem, &row_sums, problem->m, tiles_along(problem->n), parts->bias_gradient);
    return croc_return_after(queue, &scratch, result);
}

croc_panel_plan croc_fused_plan(croc_context *context, const croc_catalog *catalog, const croc_fused_problem *problem,
                                croc_choice demanded) {
    croc_queue *queue = &context->queue;
    size_t taken_bytes = queue->taken_bytes;
    size_t sums_bytes = croc_ceil(row_sums_bytes(problem), CROC_WORKSPACE_ALIGNMENT) * CROC_WORKSPACE_ALIGNMENT;
    queue->taken_bytes += sums_bytes <= croc_workspace_room(queue) ? sums_bytes : 0;
    croc_panel_plan planned = {0};
    croc_stages stages;
    if (plan_stages(queue, catalog, problem, &stages)) {
        queue->taken_bytes += croc_expanded_bytes(&stages);
        const finisher end = finisher_of(problem, &stages, 0);
        const croc_problem gemm = panel_at(&end, &stages, PLANNED_WORKSPACE, (croc_span){0}).gemm;
        planned = (croc_panel_plan){croc_gemm_plan(context, catalog, &gemm, demanded), gemm.m, gemm.n, gemm.batches};
    }
    queue->taken_bytes = taken_bytes;
    return planned;
}
