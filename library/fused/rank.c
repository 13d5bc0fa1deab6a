/* The algorithms of a fused GEMM: which serve, in what order, and in how much workspace. */
#include "planned.h"
#include "stages.h"

#include <stdlib.h>

uint32_t croc_fused_kernel_count(const croc_catalog *catalog) {
    return catalog->count + 1;
}

const char *croc_fused_kernel_name(const croc_catalog *catalog, uint32_t kernel) {
    if (kernel == croc_fused_kernel_count(catalog)) {
        return "fused_gemm_any_64x64x16";
    }
    return kernel >= 1 && kernel <= catalog->count ? catalog->kernels[kernel - 1].name : NULL;
}

/* A dry run has the default limit, so what the queue lacks of that counts as taken. */
static size_t workspace_of(croc_context *context, const croc_fused_problem *problem, croc_choice choice) {
    croc_queue *queue = &context->queue;
    const croc_queue real = *queue;
    size_t lacking = CROC_DEFAULT_WORKSPACE_BYTES - croc_min(croc_workspace_room(queue), CROC_DEFAULT_WORKSPACE_BYTES);
    queue->is_dry = true;
    queue->taken_bytes = queue->peak_bytes = lacking;
    size_t bytes = croc_fused_run(context, problem, choice) ? 0 : queue->peak_bytes - lacking;
    *queue = real;
    return bytes;
}

static float waves_of(uint32_t tile_m, uint32_t tile_n, uint64_t slots, const croc_panel_plan *planned) {
    return (float)croc_ceil((uint64_t)planned->rows, tile_m) * (float)croc_ceil((uint64_t)planned->columns, tile_n) *
           (float)planned->batches * (float)planned->plan.splits / (float)slots;
}

/* `choice` is what the caller will run: the plan's own, or none. */
static croc_algorithm algorithm_of(croc_context *context, const croc_catalog *catalog,
                                   const croc_fused_problem *problem, const croc_panel_plan *planned,
                                   croc_choice choice) {
    uint32_t units = context->queue.device->units;
    const croc_plan *plan = &planned->plan;
    if (!plan->kernel) {
        const croc_panel_plan whole = {{.splits = 1}, problem->m, problem->n, problem->batches};
        const croc_choice portable = {croc_fused_kernel_count(catalog), 1};
        return (croc_algorithm){portable, workspace_of(context, problem, portable),
                                waves_of(CROC_FUSED_TILE, CROC_FUSED_TILE, units, &whole)};
    }
    const croc_kernel_traits *traits = &catalog->kernels[plan->kernel - 1].traits;
    return (croc_algorithm){{plan->kernel, plan->splits},
                            workspace_of(context, problem, choice),
                            waves_of(traits->tile_m, traits->tile_n, croc_slots(traits, units), planned)};
}

bool croc_fused_accepts(croc_context *context, const croc_catalog *catalog, const croc_fused_problem *problem,
                        croc_algorithm *algorithm) {
    const croc_choice choice = algorithm->choice;
    bool is_portable = choice.kernel == croc_fused_kernel_count(catalog);
    if (!is_portable && (choice.kernel < 1 || choice.kernel > catalog->count ||
                         !croc_stages_can_use(&context->queue, catalog, problem, choice.kernel))) {
        return false;
    }
    const croc_panel_plan planned =
        is_portable ? (croc_panel_plan){0} : croc_fused_plan(context, catalog, problem, choice);
    /* With nothing to multiply, one kernel is as good as another. */
    if (!is_portable && !planned.plan.kernel && croc_fused_multiplies(problem)) {
        return false;
    }
    *algorithm = algorithm_of(context, catalog, problem, &planned, choice);
    algorithm->choice.kernel = choice.kernel;
    return true;
}

static int by_cycles(const void *left, const void *right) {
    const croc_plan *a = &((const croc_panel_plan *)left)->plan;
    const croc_plan *b = &((const croc_panel_plan *)right)->plan;
    return a->cycles != b->cycles ? (a->cycles > b->cycles) - (a->cycles < b->cycles)
                                  : (a->kernel > b->kernel) - (a->kernel < b->kernel);
}

/* The portable fused kernel comes last, as a plan with no kernel. */
static croc_result rank_others(croc_context *context, const croc_catalog *catalog, const croc_fused_problem *problem,
                               uint32_t most, croc_algorithm *algorithms, uint32_t *count) {
    croc_panel_plan *others = calloc(croc_fused_kernel_count(catalog), sizeof *others);
    if (!others) {
        return croc_fail(CROC_NO_MEMORY, "out of host memory.");
    }
    uint32_t found = 0;
    for (uint32_t kernel = 1; kernel <= catalog->count; kernel++) {
        if (kernel != algorithms[0].choice.kernel && croc_stages_can_use(&context->queue, catalog, problem, kernel)) {
            others[found] = croc_fused_plan(context, catalog, problem, (croc_choice){kernel, 0});
            found += others[found].plan.kernel != 0;
        }
    }
    qsort(others, found, sizeof *others, by_cycles);
    for (uint32_t i = 0; i <= found && *count < most; i++) {
        const croc_choice choice = {others[i].plan.kernel, others[i].plan.splits};
        algorithms[(*count)++] = algorithm_of(context, catalog, problem, &others[i], choice);
    }
    free(others);
    return CROC_OK;
}

croc_result croc_fused_rank(croc_context *context, const croc_fused_problem *problem, uint32_t most,
                            croc_algorithm *algorithms, uint32_t *count) {
    *count = 0;
    croc_catalog *catalog = NULL;
    croc_result result = croc_catalog_of(context->queue.device, &catalog);
    if (result || most == 0) {
        return result;
    }
    const croc_panel_plan best = croc_fused_plan(context, catalog, problem, (croc_choice){0});
    algorithms[(*count)++] = algorithm_of(context, catalog, problem, &best, (croc_choice){0});
    return most > 1 && best.plan.kernel ? rank_others(context, catalog, problem, most, algorithms, count) : CROC_OK;
}
