#include "tail.h"

/* A smaller gain is within the model's error. */
#define WORTHWHILE_SHARE 0.95F

/* A cut costs the host another selection and launch, which only a problem of so many launches' time hides. */
#define LEAST_LAUNCHES 12

/* The cut that leaves the most tiles in the kernel's full waves. */
static croc_tail latest_cut(const croc_kernel_traits *traits, uint32_t units, const croc_shape *shape) {
    const uint32_t tile[] = {traits->tile_m, traits->tile_n, 1};
    const uint64_t counts[] = {croc_ceil(shape->m, tile[0]), croc_ceil(shape->n, tile[1]), shape->batches};
    croc_tail best = {CROC_ROWS, 0};
    uint64_t tiles = 0;
    if (__builtin_mul_overflow(counts[0] * counts[1], counts[2], &tiles)) {
        return best;
    }
    uint64_t in_full_waves = tiles - tiles % croc_slots(traits, units);
    uint64_t most_kept = 0;
    for (croc_axis axis = CROC_ROWS; axis < CROC_AXIS_COUNT && in_full_waves < tiles; axis++) {
        uint64_t per_slice = tiles / counts[axis];
        uint64_t slices = in_full_waves / per_slice;
        if (slices * per_slice > most_kept) {
            most_kept = slices * per_slice;
            best = (croc_tail){axis, (uint32_t)slices * tile[axis]};
        }
    }
    return best;
}

croc_tail croc_find_tail(const croc_catalog *catalog, uint32_t units, const croc_shape *shape, const croc_plan *whole,
                         const croc_bulk *bulk) {
    const croc_tail none = {CROC_ROWS, 0};
    float launch = (float)catalog->machine.launch_cycles;
    float to_beat = whole->cycles * WORTHWHILE_SHARE;
    /* The tail has a launch of its own, and cannot go faster than the bulk. */
    if (!whole->kernel || !bulk->kernel || shape->kernel || shape->splits || shape->is_triangle ||
        whole->cycles < LEAST_LAUNCHES * launch || bulk->cycles / bulk->share + launch >= to_beat) {
        return none;
    }
    const croc_tail tail = latest_cut(&catalog->kernels[bulk->kernel - 1].traits, units, shape);
    if (!tail.start) {
        return none;
    }
    croc_shape rest = *shape;
    uint32_t *const extents[] = {[CROC_ROWS] = &rest.m, [CROC_COLUMNS] = &rest.n, [CROC_BATCHES] = &rest.batches};
    *extents[tail.axis] -= tail.start;
    const croc_plan plan = croc_select(catalog, units, &rest, NULL);
    return plan.kernel && bulk->cycles + plan.cycles < to_beat ? tail : none;
}
