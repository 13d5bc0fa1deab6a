#include "remainder.h"

/* A smaller gain is within the model's error. */
#define WORTHWHILE_SHARE 0.95

typedef struct {
    const croc_catalog *catalog;
    uint32_t units;
    const croc_shape *shape;
    double cycles; /* to beat */
    croc_division best;
} search;

static uint32_t *extent_of(croc_shape *shape, croc_axis axis) {
    uint32_t *const extents[] = {[CROC_ROWS] = &shape->m, [CROC_COLUMNS] = &shape->n, [CROC_BATCHES] = &shape->batches};
    return extents[axis];
}

static void try_division(search *state, uint32_t kernel, croc_division division) {
    croc_shape part = *state->shape;
    uint32_t *extent = extent_of(&part, division.axis);
    uint32_t whole = *extent;
    *extent = division.bulk;
    part.kernel = kernel;
    part.splits = 1;
    const croc_plan bulk = croc_select_by_model(state->catalog, state->units, &part);
    /* A plan's cycles take in its launch if its kernel has a price for that. */
    double launch = state->catalog->kernels[kernel - 1].traits.start_cycles ? 0 : state->catalog->machine.launch_cycles;
    /* Pricing the remainder is the costly step, and it cannot do better than the bulk's own pace. */
    if (!bulk.kernel || bulk.cycles * whole / division.bulk + launch >= state->cycles) {
        return;
    }
    *extent = whole - division.bulk;
    part.kernel = part.splits = 0;
    const croc_plan rest = croc_select_by_model(state->catalog, state->units, &part);
    if (rest.kernel && bulk.cycles + launch + rest.cycles < state->cycles) {
        state->cycles = bulk.cycles + launch + rest.cycles;
        state->best = division;
    }
}

static void try_kernel(search *state, uint32_t kernel) {
    const croc_kernel_traits *traits = &state->catalog->kernels[kernel - 1].traits;
    const croc_shape *shape = state->shape;
    const uint32_t tile[] = {traits->tile_m, traits->tile_n, 1};
    const uint64_t counts[] = {croc_ceil(shape->m, tile[0]), croc_ceil(shape->n, tile[1]), shape->batches};
    uint64_t items = 0;
    if (__builtin_mul_overflow(counts[0] * counts[1], counts[2], &items)) {
        return;
    }
    uint64_t in_whole_rounds = items - items % croc_places(traits, state->units);
    for (croc_axis axis = CROC_ROWS; axis < CROC_AXIS_COUNT && in_whole_rounds < items; axis++) {
        uint64_t slices = in_whole_rounds / (items / counts[axis]);
        if (slices > 0) {
            try_division(state, kernel, (croc_division){axis, (uint32_t)slices * tile[axis]});
        }
    }
}

/* By the plans that would run, with their corrections. */
static double cycles_of(const search *state, croc_division division) {
    croc_shape part = *state->shape;
    uint32_t *extent = extent_of(&part, division.axis);
    uint32_t whole = *extent;
    *extent = division.bulk;
    double bulk = croc_select(state->catalog, state->units, &part).cycles;
    *extent = whole - division.bulk;
    return bulk + croc_select(state->catalog, state->units, &part).cycles;
}

croc_division croc_divide(const croc_catalog *catalog, uint32_t units, const croc_shape *shape,
                          const croc_plan *whole) {
    search state = {catalog, units, shape, whole->cycles * WORTHWHILE_SHARE, {CROC_ROWS, 0}};
    if (!whole->kernel || shape->kernel || shape->splits || shape->is_triangle) {
        return state.best;
    }
    const croc_kernel *chosen = &catalog->kernels[whole->kernel - 1];
    bool is_corrected = chosen->traits.own_weights;
    if (is_corrected) {
        state.cycles = croc_select_by_model(catalog, units, shape).cycles * WORTHWHILE_SHARE;
    }
    for (uint32_t i = 0; i < catalog->count; i++) {
        if (catalog->kernels[i].type == chosen->type && catalog->kernels[i].layout == chosen->layout) {
            try_kernel(&state, i + 1);
        }
    }
    if (is_corrected && state.best.bulk && cycles_of(&state, state.best) >= whole->cycles * WORTHWHILE_SHARE) {
        state.best.bulk = 0;
    }
    return state.best;
}
