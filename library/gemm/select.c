/* Which kernels can serve a shape, and at what price in repacking and workspace. */
#include "select.h"

#include "correction.h"
#include "cost.h"

enum { THIN_COLUMNS = 32 };

bool croc_kernel_takes(const croc_catalog *catalog, const croc_kernel *kernel, croc_type a, croc_type b,
                       bool allows_xf32) {
    if (kernel->layout == CROC_ANY_LAYOUT) {
        return kernel->type == a;
    }
    if (kernel->type == CROC_XF32) {
        return allows_xf32 && a == CROC_F32;
    }
    /* bf16 holds every 8-bit float exactly, and so stands in for a pair that has no kernel of its own. */
    bool is_fp8 = croc_types[a].bytes == 1 && croc_types[a].sum == CROC_F32;
    bool needs_stand_in = is_fp8 && (a != b || !catalog->layouts[a]);
    return kernel->type == (needs_stand_in ? CROC_BF16 : a);
}

static bool has_lines(const croc_operand_shape *factor, bool is_transposed) {
    return factor->lines & (is_transposed ? CROC_LINES_ARE_ROWS : CROC_LINES_ARE_COLUMNS);
}

bool croc_has_layout(const croc_shape *shape, uint32_t layout) {
    return has_lines(&shape->factors[0], layout >> 1) && has_lines(&shape->factors[1], layout & 1);
}

/* A tensor map's lines are too long for a thin B whose lines are rows, and such a B is quick to copy. */
static bool is_for_thin_b(const croc_kernel *kernel, const croc_shape *shape) {
    return kernel->traits.box_b && !croc_is_transposed(kernel, 1) && kernel->traits.tile_n <= THIN_COLUMNS &&
           shape->n <= kernel->traits.tile_n && has_lines(&shape->factors[0], croc_is_transposed(kernel, 0));
}

/* Apart from that, operands are transposed only for a type that has no kernel in their own layout. */
static bool layout_serves(const croc_catalog *catalog, const croc_kernel *kernel, const croc_shape *shape) {
    bool has_own = false;
    for (uint32_t layout = 0; layout < CROC_LAYOUT_COUNT; layout++) {
        has_own |= (catalog->layouts[kernel->type] >> layout & 1) && croc_has_layout(shape, layout);
    }
    return !has_own || croc_has_layout(shape, kernel->layout) || is_for_thin_b(kernel, shape);
}

static bool stride_fits(const croc_kernel_traits *traits, uint64_t stride) {
    return stride <= (traits->max_stride ? traits->max_stride : INT64_MAX);
}

static bool reads_in_place(const croc_kernel *kernel, const croc_shape *shape, size_t side) {
    const croc_operand_shape *factor = &shape->factors[side];
    const croc_kernel_traits *traits = &kernel->traits;
    bool reaches =
        traits->box_a ? factor->is_mappable : !factor->is_array || traits->alignment <= croc_types[factor->type].bytes;
    return factor->type == croc_stored_type(kernel) && factor->rounding == factor->type &&
           has_lines(factor, croc_is_transposed(kernel, side)) && factor->alignment >= traits->alignment &&
           stride_fits(traits, factor->line_stride) && reaches;
}

static bool writes_in_place(const croc_kernel *kernel, const croc_shape *shape) {
    const croc_type_info *type = &croc_types[kernel->type];
    return (shape->output_type == type->output || shape->output_type == type->sum) &&
           stride_fits(&kernel->traits, shape->output_stride);
}

/* Takes the packs' bytes from `room`. */
static bool plan_packs(const croc_kernel *kernel, const croc_shape *shape, croc_plan *plan, uint64_t *room) {
    for (size_t side = 0; side < 2 && shape->k > 0; side++) {
        if (reads_in_place(kernel, shape, side)) {
            continue;
        }
        uint64_t outer = side == 0 ? shape->m : shape->n;
        bool runs_along_k = croc_is_transposed(kernel, side) == (side == 0);
        croc_padding pack = croc_pad((runs_along_k ? shape->k : outer) * croc_types[kernel->type].bytes,
                                     runs_along_k ? outer : shape->k,
                                     shape->factors[side].is_shared ? 1 : shape->batches, kernel->traits.alignment);
        if (pack.bytes > *room || !stride_fits(&kernel->traits, pack.line_stride)) {
            return false;
        }
        plan->packs[side] = pack;
        *room -= pack.bytes;
    }
    return true;
}

/* One kernel's chances on one shape. */
typedef struct {
    const croc_kernel *kernel;
    const croc_shape *shape;
    uint64_t steps, most_splits;
    bool needs_partials; /* even with one split */
} candidate;

static croc_padding pad_partials(const candidate *tried, uint64_t splits) {
    const croc_shape *shape = tried->shape;
    uint64_t bytes = croc_types[croc_types[tried->kernel->type].sum].bytes;
    return croc_pad(shape->m * bytes, shape->n, splits * shape->batches, 1);
}

static void limit_splits(candidate *tried, uint64_t room) {
    const croc_kernel_traits *traits = &tried->kernel->traits;
    const croc_shape *shape = tried->shape;
    croc_padding one = pad_partials(tried, 1);
    uint64_t tiles = croc_ceil(shape->m, traits->tile_m) * croc_ceil(shape->n, traits->tile_n);
    uint64_t fitting = 0;
    if (one.bytes <= room && stride_fits(traits, one.line_stride)) {
        fitting = room / (one.matrix_stride * shape->batches);
    }
    tried->steps = croc_max(croc_ceil(shape->k, traits->tile_k), 1);
    tried->most_splits = croc_min(croc_min(tried->steps, INT32_MAX / tiles), croc_max(fitting, !tried->needs_partials));
}

/* Equal ranges of whole steps, none of them empty. */
static void split(const candidate *tried, uint64_t wanted, croc_plan *plan) {
    uint64_t steps = croc_ceil(tried->steps, croc_max(croc_min(wanted, tried->most_splits), 1));
    plan->splits = (uint32_t)croc_ceil(tried->steps, steps);
    plan->k_per_split = (uint32_t)steps * tried->kernel->traits.tile_k;
    plan->partials = plan->splits > 1 || tried->needs_partials ? pad_partials(tried, plan->splits) : (croc_padding){0};
}

typedef struct {
    const croc_catalog *catalog;
    uint32_t units;
    const croc_shape *shape;
    double modelled_best; /* cycles, once they are known; then the plans near them compete by their corrected ones */
    croc_plan best;
} contest;

static void enter(contest *state, const croc_plan plans[], size_t count) {
    size_t own_best = 0;
    for (size_t i = 1; i < count; i++) {
        own_best = plans[i].cycles < plans[own_best].cycles ? i : own_best;
    }
    for (size_t i = 0; i < count; i++) {
        bool is_near = croc_is_rival(&plans[i], state->modelled_best, i == own_best);
        double cycles =
            is_near ? croc_corrected_cycles(state->catalog, state->units, state->shape, &plans[i]) : plans[i].cycles;
        if ((is_near || state->modelled_best == 0) && (!state->best.kernel || cycles < state->best.cycles)) {
            state->best = plans[i];
            state->best.cycles = cycles;
        }
    }
}

/* Enters the kernel's plans. Returns whether it serves with no copy of an operand. */
static bool consider(contest *state, uint32_t index) {
    const croc_catalog *catalog = state->catalog;
    const croc_shape *shape = state->shape;
    const croc_kernel *kernel = &catalog->kernels[index - 1];
    bool is_portable = kernel->layout == CROC_ANY_LAYOUT;
    if ((shape->needs_portable && !is_portable) || !croc_kernel_takes(catalog, kernel, shape->factors[0].rounding,
                                                                      shape->factors[1].rounding, shape->allows_xf32)) {
        return false;
    }
    croc_plan plan = {.kernel = index};
    uint64_t room = shape->room;
    if (!is_portable && !(layout_serves(catalog, kernel, shape) && plan_packs(kernel, shape, &plan, &room))) {
        return false;
    }
    candidate tried = {kernel, shape, .needs_partials = !is_portable && !writes_in_place(kernel, shape)};
    limit_splits(&tried, room);
    if (tried.most_splits == 0) {
        return false;
    }
    uint64_t wanted[CROC_SPLIT_CHOICES] = {shape->splits};
    size_t choices = shape->splits ? 1 : croc_split_choices(&kernel->traits, state->units, shape, wanted);
    croc_plan plans[CROC_SPLIT_CHOICES];
    size_t count = 0;
    for (size_t i = 0; i < choices; i++) {
        split(&tried, wanted[i], &plan);
        if (count == 0 || plan.splits != plans[count - 1].splits) {
            plan.cycles = croc_cost(&catalog->machine, state->units, kernel, shape, &plan);
            plans[count++] = plan;
        }
    }
    enter(state, plans, count);
    return room == shape->room && !tried.needs_partials;
}

static croc_plan winner_of(contest state) {
    const croc_catalog *catalog = state.catalog;
    if (state.shape->kernel) {
        if (state.shape->kernel <= catalog->count) {
            consider(&state, state.shape->kernel);
        }
        return state.best;
    }
    /* The portable kernels come last, and their costs are rough, so they compete only with repacking. */
    bool is_served = false;
    for (uint32_t i = 0; i < catalog->count && !(is_served && catalog->kernels[i].layout == CROC_ANY_LAYOUT); i++) {
        is_served |= consider(&state, i + 1);
    }
    return state.best;
}

croc_plan croc_select_by_model(const croc_catalog *catalog, uint32_t units, const croc_shape *shape) {
    return winner_of((contest){catalog, units, shape, .modelled_best = 0});
}

/* No survey has triangles. */
croc_plan croc_select(const croc_catalog *catalog, uint32_t units, const croc_shape *shape) {
    const croc_plan plan = croc_select_by_model(catalog, units, shape);
    return plan.kernel && catalog->kernels[plan.kernel - 1].traits.own_weights && !shape->is_triangle
               ? winner_of((contest){catalog, units, shape, .modelled_best = plan.cycles})
               : plan;
}
