/* Carries out a fused GEMM: in stages around a kernel of the catalog, or in the portable fused kernel. */
#include "multiply.h"
#include "planned.h"
#include "portable.h"
#include "stages.h"

static const croc_portable fused_gemm = {"fused_gemm", "croc_fused_gemm", croc_fused_bundles};
static const croc_portable finish = {"fused_gemm", "croc_finish", croc_fused_bundles};
static const croc_portable expand = {"fused_gemm", "croc_expand", croc_fused_bundles};
static const croc_portable sum_lines = {"fused_gemm", "croc_sum_lines", croc_fused_bundles};

/* As many as fit at once, for a grouped GEMM. Where the tiles are known, enough more to even out the last wave. */
enum { GROUPED_WORKGROUPS_PER_UNIT = 4, MOST_WORKGROUPS_PER_UNIT = 256 };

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

static croc_result run_portable(const croc_queue *queue, croc_fused_args *args, double workgroups) {
    double most = (double)queue->device->units * MOST_WORKGROUPS_PER_UNIT;
    args->workgroups = (uint32_t)(workgroups < most ? workgroups : most);
    return croc_portable_launch(queue, &fused_gemm, module_of(&args->problem), &args->grid, sizeof *args,
                                args->workgroups, 1);
}

static croc_result expand_input(const croc_queue *queue, const croc_fused_problem *problem, const croc_panel *panel,
                                size_t side) {
    croc_expand_args args = {.from = side == 0 ? problem->a : problem->b,
                             .to = panel->inputs[side],
                             .lines = panel->size.along[side],
                             .k = problem->k,
                             .first_line = panel->first.along[side],
                             .first_batch = panel->first.along[CROC_BATCHES]};
    return croc_portable_launch(queue, &expand, module_of(problem), &args.grid, sizeof args,
                                tiles_along(args.lines) * tiles_along(args.k),
                                croc_input_is_shared(&args.from) ? 1 : panel->size.along[CROC_BATCHES]);
}

static croc_result finish_panel(const croc_queue *queue, const croc_fused_problem *problem, const croc_panel *panel,
                                uint64_t row_sums) {
    const int64_t *first = panel->first.along;
    const int64_t *size = panel->size.along;
    croc_fused_args args = {.problem = *problem,
                            .row_sums = row_sums,
                            .product = panel->product.at,
                            .first_row = first[CROC_ROWS],
                            .first_column = first[CROC_COLUMNS],
                            .first_batch = first[CROC_BATCHES],
                            .tile_rows = tiles_along(size[CROC_ROWS])};
    return croc_portable_launch(queue, &finish, module_of(problem), &args.grid, sizeof args,
                                args.tile_rows * tiles_along(size[CROC_COLUMNS]), size[CROC_BATCHES]);
}

/* Whether the workspace still holds this input from the panel before. */
static bool is_expanded(const croc_fused_problem *problem, const croc_panel *before, const croc_panel *panel,
                        size_t side) {
    return before->size.along[side] > 0 && before->first.along[side] == panel->first.along[side] &&
           (before->first.along[CROC_BATCHES] == panel->first.along[CROC_BATCHES] ||
            croc_input_is_shared(side == 0 ? &problem->a : &problem->b));
}

/* Counts like an odometer. Returns false after the last panel. */
static bool advance(const croc_fused_problem *problem, const croc_stages *stages, croc_span *first) {
    const int64_t whole[] = {problem->m, problem->n, problem->batches};
    for (size_t axis = 0; axis < CROC_AXIS_COUNT; axis++) {
        if (whole[axis] - first->along[axis] > stages->panel.along[axis]) {
            first->along[axis] += stages->panel.along[axis];
            return true;
        }
        first->along[axis] = 0;
    }
    return false;
}

static croc_result run_panels(croc_context *context, const croc_catalog *catalog, const croc_fused_problem *problem,
                              const croc_stages *stages, uint64_t workspace, uint64_t row_sums, croc_choice preferred) {
    croc_result result = CROC_OK;
    croc_panel before = {0};
    croc_span first = {0};
    for (bool has_more = true; has_more && !result; has_more = advance(problem, stages, &first)) {
        const croc_panel panel = croc_panel_at(problem, stages, workspace, first);
        for (size_t side = 0; side < 2 && !result; side++) {
            if (stages->expands[side] && !is_expanded(problem, &before, &panel, side)) {
                result = expand_input(&context->queue, problem, &panel, side);
            }
        }
        bool serves = !preferred.kernel || croc_gemm_plan(context, catalog, &panel.gemm, preferred).kernel;
        result = result ? result : croc_multiply(context, &panel.gemm, serves ? preferred : (croc_choice){0});
        if (stages->finishes && !result) {
            result = finish_panel(&context->queue, problem, &panel, row_sums);
        }
        before = panel;
    }
    return result;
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
    if (croc_fused_multiplies(problem) && preferred.kernel <= catalog->count &&
        croc_plan_stages(catalog, queue->device->units, problem, croc_workspace_room(queue), &stages) &&
        croc_workspace_take(queue, croc_stages_bytes(&stages), &scratch)) {
        result = run_panels(context, catalog, problem, &stages, scratch.address, row_sums, preferred);
        return croc_return_after(queue, &scratch, result);
    }
    croc_fused_args args = {.problem = *problem, .row_sums = row_sums};
    return run_portable(queue, &args,
                        (double)tiles_along(problem->m) * (double)tiles_along(problem->n) * (double)problem->batches);
}

static croc_result sum(const croc_queue *queue, const croc_fused_problem *problem, const croc_input *from,
                       int64_t lines, int64_t k, croc_broadcast to) {
    int64_t batches = to.batch_stride ? problem->batches : croc_min(problem->batches, 1);
    croc_sum_args args = {.from = *from, .to = to, .lines = lines, .k = k, .first_batch = problem->batches - batches};
    return croc_portable_launch(queue, &sum_lines, module_of(problem), &args.grid, sizeof args,
                                (int64_t)croc_ceil((uint64_t)lines, CROC_SUMMED_LINES), batches);
}

/* Each column of tiles leaves its sums of the rows, a 64th of D, and a last kernel adds those. */
static croc_input row_sums_of(const croc_fused_problem *problem, uint64_t address) {
    croc_type type = module_of(problem);
    int64_t bytes = croc_types[type].bytes;
    int64_t column_bytes = problem->m * bytes;
    return (croc_input){{{address, 0, bytes, column_bytes, column_bytes * tiles_along(problem->n)}, .type = type},
                        .rounding = type};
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
    if (croc_fused_multiplies(problem) &&
        croc_plan_stages(catalog, queue->device->units, problem, croc_workspace_room(queue), &stages)) {
        queue->taken_bytes += croc_stages_bytes(&stages);
        const croc_problem gemm = croc_panel_at(problem, &stages, PLANNED_WORKSPACE, (croc_span){0}).gemm;
        planned = (croc_panel_plan){croc_gemm_plan(context, catalog, &gemm, demanded), gemm.m, gemm.n, gemm.batches};
    }
    queue->taken_bytes = taken_bytes;
    return planned;
}

croc_result croc_fused_run_groups(croc_context *context, const croc_fused_problem *model, const croc_groups *groups) {
    const croc_queue *queue = &context->queue;
    croc_fused_args args = {.problem = *model, .groups = *groups};
    return run_portable(queue, &args, groups->count ? (double)queue->device->units * GROUPED_WORKGROUPS_PER_UNIT : 0);
}
