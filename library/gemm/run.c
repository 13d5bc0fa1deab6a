/* Cuts a problem into pieces that kernels can count, and carries out each piece's plan. */
#include "run.h"

#include "launch.h"
#include "matrix.h"
#include "report.h"
#include "tuned.h"

#include <string.h>

/* The result lasts until the next call. */
static const croc_decision *decide(croc_context *context, const croc_catalog *catalog, const croc_shape *shape) {
    uint64_t words[sizeof *shape / sizeof(uint64_t)];
    memcpy(words, shape, sizeof words);
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        hash = ((hash ^ hash >> 32) + words[i]) * 0x9e3779b97f4a7c15U;
    }
    croc_decision *decision = &context->remembered[hash >> (64 - CROC_REMEMBERED_BITS)];
    if (memcmp(&decision->shape, words, sizeof words) != 0) {
        uint32_t units = context->queue.device->units;
        *decision = (croc_decision){*shape, .plan = croc_tuned_plan(catalog, units, shape)};
        if (!decision->plan.kernel) {
            croc_bulk bulk;
            decision->plan = croc_select(catalog, units, shape, &bulk);
            decision->tail = croc_find_tail(catalog, units, shape, &decision->plan, &bulk);
        }
    }
    return decision;
}

static croc_view workspace_view(uint64_t address, croc_type type, uint64_t line_stride, uint64_t batch_stride) {
    return (croc_view){{address, 0, croc_types[type].bytes, (int64_t)line_stride, (int64_t)batch_stride}, .type = type};
}

/* Copies A or B to `address`, and makes the problem use the copy. */
static croc_result repack(const croc_queue *queue, croc_catalog *catalog, const croc_plan *plan, size_t side,
                          uint64_t address, croc_problem *problem) {
    const croc_kernel *kernel = &catalog->kernels[plan->kernel - 1];
    const croc_padding *padded = &plan->packs[side];
    croc_view *operand = side == 0 ? &problem->a : &problem->b;
    const int64_t extents[] = {problem->m, problem->k, problem->n};
    bool is_transposed = croc_is_transposed(kernel->layout, side);
    bool is_shared = croc_operand_shape_of(operand, problem->batches).is_shared;
    croc_type rounding = side == 0 ? problem->a_rounding : problem->b_rounding;
    croc_problem copy = {
        .m = extents[side + is_transposed],
        .n = extents[side + !is_transposed],
        .batches = is_shared ? 1 : problem->batches,
        .a = is_transposed ? croc_view_transposed(*operand) : *operand,
        .d = workspace_view(address, croc_stored_type(kernel, rounding), padded->line_stride,
                            is_shared ? 0 : padded->matrix_stride),
        .alpha = problem->alpha,
        .a_rounding = rounding,
        .rounding_mode = problem->rounding_mode,
    };
    copy.d.is_conjugate = operand->is_conjugate;
    *operand = is_transposed ? croc_view_transposed(copy.d) : copy.d;
    return croc_matrix_pack(queue, catalog, &copy);
}

static croc_launch launch_of(croc_catalog *catalog, const croc_plan *plan) {
    croc_kernel *kernel = &catalog->kernels[plan->kernel - 1];
    return (croc_launch){.function = &kernel->function,
                         .traits = &kernel->traits,
                         .layout = kernel->layout,
                         .type = kernel->type,
                         .has_partials = plan->partials.bytes > 0,
                         .splits = plan->splits,
                         .k_per_split = plan->k_per_split,
                         .split_stride = (int64_t)plan->partials.matrix_stride};
}

/* Leaves beta * C, and an ending with its alpha, to the reduction. */
static void defer_epilogue(croc_problem *product) {
    product->beta = (croc_value){0};
    if (product->ending) {
        product->alpha = croc_value_one(croc_types[product->d.type].accumulator);
        product->ending = NULL;
    }
}

static croc_result reduce(const croc_queue *queue, croc_catalog *catalog, const croc_problem *total, uint32_t parts,
                          int64_t part_stride) {
    return total->ending ? total->ending->finish(queue, total, parts, part_stride)
                         : croc_matrix_map(queue, catalog, total, parts, part_stride);
}

/* Scales alone can be applied to each partial sum, as alpha is. That leaves the plain reduction, which is faster. */
static bool scales_partials(const croc_kernel *kernel, const croc_problem *problem) {
    const croc_fusion *fusion = problem->ending ? problem->ending->fusion : NULL;
    return fusion && !problem->ending->quantization && (kernel->traits.capabilities & CROC_FUSES) &&
           !fusion->bias.address && fusion->activation == CROC_IDENTITY;
}

static croc_result run_in_workspace(const croc_queue *queue, croc_catalog *catalog, const croc_plan *plan,
                                    uint64_t workspace, const croc_problem *problem) {
    const croc_padding *partials = &plan->partials;
    croc_problem product = *problem;
    croc_problem total = *problem;
    if (partials->bytes && scales_partials(&catalog->kernels[plan->kernel - 1], problem)) {
        product.beta = (croc_value){0};
        total.ending = NULL;
    } else if (partials->bytes) {
        defer_epilogue(&product);
    }
    for (size_t side = 0; side < 2; side++) {
        croc_result result =
            plan->packs[side].bytes ? repack(queue, catalog, plan, side, workspace, &product) : CROC_OK;
        if (result) {
            return result;
        }
        workspace += plan->packs[side].bytes;
    }
    const croc_launch launch = launch_of(catalog, plan);
    if (!partials->bytes) {
        return croc_launch_run(queue, &launch, &product);
    }
    product.c = product.d = workspace_view(workspace, croc_types[launch.type].accumulator, partials->line_stride,
                                           partials->matrix_stride * plan->splits);
    total.a = product.d;
    croc_result result = croc_launch_run(queue, &launch, &product);
    return result ? result : reduce(queue, catalog, &total, plan->splits, launch.split_stride);
}

static croc_shape demand(const croc_context *context, const croc_problem *piece, croc_choice demanded) {
    croc_shape shape = croc_shape_of(piece);
    shape.workspace_bytes = croc_workspace_room(&context->queue);
    shape.kernel = demanded.kernel;
    shape.splits = demanded.splits;
    return shape;
}

/* A row that the device's compiler refuses counts as lost, and is not tried again. */
static croc_result load(croc_device *device, croc_kernel *kernel) {
    if (kernel->function.loaded) {
        return CROC_OK;
    }
    croc_result result = kernel->has_failed_to_compile ? CROC_DAMAGED : croc_device_load(device, &kernel->function);
    if (result == CROC_NO_CATALOG && *kernel->options) {
        kernel->has_failed_to_compile = true;
        return croc_fail(CROC_DAMAGED, "a slower kernel will stand in for %s.", kernel->name);
    }
    return result;
}

/* Loads the plan's kernel. The portable kernels stand in for one whose file is lost. */
static croc_result settle(croc_context *context, croc_catalog *catalog, croc_decision *decision) {
    if (!decision->plan.kernel || context->queue.is_dry) {
        return CROC_OK;
    }
    croc_kernel *kernel = &catalog->kernels[decision->plan.kernel - 1];
    croc_result result = load(context->queue.device, kernel);
    if (result != CROC_DAMAGED) {
        return result;
    }
    if (decision->shape.kernel) {
        return croc_fail(result, "%s%s %s. Leave the choice of kernel to the library.",
                         *kernel->options ? "" : "the file of ", kernel->name,
                         *kernel->options ? "does not compile" : "is lost");
    }
    decision->shape.needs_portable = true;
    *decision = *decide(context, catalog, &decision->shape);
    return CROC_OK;
}

static croc_result refuse(uint32_t demanded_kernel, bool is_starved) {
    if (is_starved) {
        return croc_fail(
            CROC_NO_MEMORY,
            "no device memory for the workspace of kernel %u. Free some, or leave the choice to the library.",
            demanded_kernel);
    }
    return demanded_kernel ? CROC_UNSUITED
                           : croc_fail(CROC_FAILED, "D has more than 2^31 tiles. Cut it into several calls.");
}

static croc_result run_product(croc_context *context, croc_catalog *catalog, const croc_problem *piece,
                               croc_decision *decision) {
    croc_queue *queue = &context->queue;
    const croc_plan *plan = &decision->plan;
    croc_scratch scratch = {0};
    croc_result result = settle(context, catalog, decision);
    bool is_starved =
        !result &&
        !croc_workspace_take(queue, plan->packs[0].bytes + plan->packs[1].bytes + plan->partials.bytes, &scratch);
    if (is_starved) {
        decision->shape.workspace_bytes = 0;
        *decision = *decide(context, catalog, &decision->shape);
        result = settle(context, catalog, decision);
    }
    if (result || !plan->kernel) {
        bool has_other_way = piece->ending || piece->blocks;
        return result ? result : has_other_way ? CROC_UNSUITED : refuse(decision->shape.kernel, is_starved);
    }
    if (context->explanation) {
        croc_report_plan(context, catalog, &decision->shape, plan);
    }
    if (!scratch.bytes) {
        const croc_launch launch = launch_of(catalog, plan);
        return croc_launch_run(queue, &launch, piece);
    }
    result = run_in_workspace(queue, catalog, plan, scratch.address, piece);
    return croc_return_after(queue, &scratch, result);
}

static croc_result run_piece(croc_context *context, croc_catalog *catalog, const croc_problem *piece,
                             const croc_decision *remembered) {
    croc_decision decision = *remembered;
    bool multiplies = piece->k > 0 || decision.shape.kernel;
    croc_result result = multiplies ? run_product(context, catalog, piece, &decision)
                                    : croc_matrix_map(&context->queue, catalog, piece, 0, 0);
    if (!result && !context->queue.is_dry) {
        context->last = multiplies ? (croc_choice){decision.plan.kernel, decision.plan.splits} : (croc_choice){0};
    }
    return result;
}

static int64_t extent_from(int64_t first, int64_t extent, int64_t most) {
    return extent - first < most ? extent - first : most;
}

/* The piece has all of k. */
static croc_problem cut(const croc_problem *problem, croc_corner at, int64_t most) {
    croc_problem piece = *problem;
    piece.m = extent_from(at.row, problem->m, most);
    piece.n = extent_from(at.column, problem->n, most);
    piece.batches = extent_from(at.batch, problem->batches, most);
    croc_problem_advance(&piece, at);
    if (at.row != at.column) {
        piece.triangle = CROC_WHOLE;
    }
    return piece;
}

static const croc_decision *decide_on(croc_context *context, const croc_catalog *catalog, const croc_problem *piece,
                                      croc_choice demanded) {
    const croc_shape shape = demand(context, piece, demanded);
    return decide(context, catalog, &shape);
}

/* The bulk runs last, so that it is the kernel on record. */
static croc_result run_bulk_and_tail(croc_context *context, croc_catalog *catalog, const croc_problem *piece,
                                     croc_choice demanded) {
    const croc_decision *whole = decide_on(context, catalog, piece, demanded);
    const croc_tail tail = whole->tail;
    if (!tail.start) {
        return run_piece(context, catalog, piece, whole);
    }
    if (context->explanation) {
        croc_report_tail(context, tail);
    }
    croc_problem bulk = *piece;
    croc_corner at = {0};
    int64_t *const starts[] = {[CROC_ROWS] = &at.row, [CROC_COLUMNS] = &at.column, [CROC_BATCHES] = &at.batch};
    int64_t *const extents[] = {[CROC_ROWS] = &bulk.m, [CROC_COLUMNS] = &bulk.n, [CROC_BATCHES] = &bulk.batches};
    *starts[tail.axis] = *extents[tail.axis] = tail.start;
    const croc_problem rest = cut(piece, at, INT64_MAX);
    croc_result result = run_piece(context, catalog, &rest, decide_on(context, catalog, &rest, demanded));
    return result ? result : run_piece(context, catalog, &bulk, decide_on(context, catalog, &bulk, demanded));
}

/* Each piece of k adds to the D of those before. */
static croc_result run_along_k(croc_context *context, croc_catalog *catalog, const croc_problem *piece,
                               croc_choice demanded) {
    int64_t most = context->queue.device->max_extent;
    croc_problem part = *piece;
    for (int64_t left = piece->k;; left -= most) {
        part.k = extent_from(0, left, most);
        croc_result result = run_bulk_and_tail(context, catalog, &part, demanded);
        if (result || left <= most) {
            return result;
        }
        croc_view_advance(&part.a, 0, most, 0);
        croc_view_advance(&part.b, most, 0, 0);
        part.c = part.d;
        part.beta = croc_value_one(croc_types[part.d.type].accumulator);
    }
}

/* A narrow D would round the sum after each piece of k, and might overflow, and an ending must come once. So the pieces
 * meet in workspace. That is tiny beside operands of such a length. */
static croc_result run_widened(croc_context *context, croc_catalog *catalog, const croc_problem *piece,
                               croc_choice demanded) {
    croc_queue *queue = &context->queue;
    croc_type accumulator = croc_types[piece->d.type].accumulator;
    const croc_padding padded = croc_pad((uint64_t)piece->m * croc_types[accumulator].bytes, (uint64_t)piece->n,
                                         (uint64_t)piece->batches, CROC_CHUNK_BYTES);
    croc_scratch scratch = {0};
    croc_result result = croc_workspace_insist(queue, padded.bytes, &scratch);
    if (result) {
        return result;
    }
    croc_problem product = *piece;
    defer_epilogue(&product);
    product.c = product.d = workspace_view(scratch.address, accumulator, padded.line_stride, padded.matrix_stride);
    croc_problem total = *piece;
    total.a = product.d;
    total.k = queue->device->max_extent;
    result = run_along_k(context, catalog, &product, demanded);
    return croc_return_after(queue, &scratch, result ? result : reduce(queue, catalog, &total, 1, 0));
}

croc_result croc_gemm_run(croc_context *context, const croc_problem *problem, croc_choice demanded) {
    croc_catalog *catalog = NULL;
    croc_result result = croc_catalog_of(context->queue.device, &catalog);
    int64_t most = context->queue.device->max_extent;
    if (!result && problem->m <= most && problem->n <= most && problem->k <= most && problem->batches <= most) {
        return run_bulk_and_tail(context, catalog, problem, demanded);
    }
    const croc_corner whole = {problem->m, problem->n, problem->batches}, piece_size = {most, most, most};
    croc_corner at = {0};
    for (bool has_more = true; has_more && !result; has_more = croc_next_corner(&at, whole, piece_size)) {
        if ((problem->triangle != CROC_LOWER || at.row >= at.column) &&
            (problem->triangle != CROC_UPPER || at.row <= at.column)) {
            const croc_problem piece = cut(problem, at, most);
            bool widens = piece.k > most && (piece.ending || piece.d.type != croc_types[piece.d.type].accumulator);
            result = (widens ? run_widened : run_along_k)(context, catalog, &piece, demanded);
        }
    }
    return result;
}

static croc_problem first_piece(const croc_device *device, const croc_problem *problem) {
    croc_problem piece = cut(problem, (croc_corner){0}, device->max_extent);
    piece.k = extent_from(0, piece.k, device->max_extent);
    return piece;
}

croc_plan croc_gemm_plan(croc_context *context, const croc_catalog *catalog, const croc_problem *problem,
                         croc_choice demanded) {
    const croc_problem piece = first_piece(context->queue.device, problem);
    return decide_on(context, catalog, &piece, demanded)->plan;
}

bool croc_gemm_accepts(const croc_context *context, const croc_catalog *catalog, const croc_problem *problem,
                       uint32_t kernel) {
    const croc_device *device = context->queue.device;
    const croc_problem piece = first_piece(device, problem);
    const croc_shape shape = demand(context, &piece, (croc_choice){kernel, 1});
    return croc_select(catalog, device->units, &shape, NULL).kernel != 0;
}
