/* Which kernels can serve a shape, at what price in repacking and workspace, and which of them wins. */
#include "select.h"

#include "correction.h"

#include <float.h>

/* Roughly, on every GPU, the L2's bandwidth over the memory's. */
#define L2_SPEEDUP 3

/* Tensor maps cost the host a tenth of a launch more, which no survey of the device sees. Half of that counts, since a
 * program may or may not wait for the host. */
#define MAPS_LAUNCH_FACTOR 1.05F

enum { THIN_COLUMNS = 32, WIDEST_ELEMENT_BYTES = 16, MOST_PENDING = 8 };

croc_type croc_fp8_kernel_type(const croc_catalog *catalog, croc_type a, croc_type b) {
    croc_type e4m3 = croc_is_fnuz(a) ? CROC_F8_FNUZ : CROC_F8;
    if (a == b && catalog->layouts[a]) {
        return a;
    }
    return croc_is_fnuz(a) == croc_is_fnuz(b) && (catalog->capabilities[e4m3] & CROC_MIXES) ? e4m3 : CROC_BF16;
}

static bool generated_type_takes(const croc_catalog *catalog, croc_type type, croc_type a, croc_type b,
                                 bool allows_xf32, uint32_t modes) {
    if (modes & CROC_MICROSCALES) {
        return type == CROC_F8;
    }
    /* No kernel for groups is for E5M2 alone. */
    if ((modes & CROC_TAKES_GROUPS) && croc_is_e5m2(a)) {
        a = croc_is_fnuz(a) ? CROC_F8_FNUZ : CROC_F8;
    }
    if (type == CROC_XF32) {
        return allows_xf32 && a == CROC_F32;
    }
    return type == (croc_is_fp8(a) ? croc_fp8_kernel_type(catalog, a, b) : a);
}

static bool has_modes(const croc_kernel *kernel, uint32_t modes) {
    uint32_t own = kernel->traits.capabilities & CROC_MODES;
    return (own | (modes & CROC_OPTIONAL_MODES)) == modes;
}

bool croc_kernel_takes(const croc_catalog *catalog, const croc_kernel *kernel, croc_type a, croc_type b,
                       bool allows_xf32, uint32_t modes) {
    return has_modes(kernel, modes) &&
           (kernel->layout == CROC_ANY_LAYOUT ? kernel->type == a
                                              : generated_type_takes(catalog, kernel->type, a, b, allows_xf32, modes));
}

static bool has_lines(const croc_shape *shape, uint32_t layout, size_t side) {
    return shape->operands[side].lines &
           (croc_is_transposed(layout, side) ? CROC_LINES_ARE_ROWS : CROC_LINES_ARE_COLUMNS);
}

bool croc_has_layout(const croc_shape *shape, uint32_t layout) {
    return has_lines(shape, layout, 0) && has_lines(shape, layout, 1);
}

/* A bit for each layout that may serve. Operands are transposed only for a type that has no kernel in their own, and
 * for MX kernels, which have one layout. */
static uint32_t serving_layouts(const croc_catalog *catalog, croc_type type, const croc_shape *shape) {
    uint32_t own = 0;
    for (uint32_t layout = 0; layout < CROC_LAYOUT_COUNT; layout++) {
        own |= (uint32_t)croc_has_layout(shape, layout) << layout;
    }
    return (own & catalog->layouts[type]) && !(shape->modes & CROC_MICROSCALES) ? own : (1U << CROC_LAYOUT_COUNT) - 1;
}

/* The exception is a thin B whose lines are rows. A tensor map's lines are too long for it, and it is quick to copy. */
static bool may_transpose_b(const croc_shape *shape, uint32_t layout) {
    return shape->n <= THIN_COLUMNS && !croc_is_transposed(layout, 1) && has_lines(shape, layout, 0);
}

static bool layout_serves(const croc_catalog *catalog, const croc_kernel *kernel, const croc_shape *shape) {
    const croc_kernel_traits *traits = &kernel->traits;
    return (serving_layouts(catalog, kernel->type, shape) >> kernel->layout & 1) ||
           (may_transpose_b(shape, kernel->layout) && traits->box_b && traits->tile_n <= THIN_COLUMNS &&
            shape->n <= traits->tile_n);
}

static bool reads_in_place(const croc_kernel *kernel, const croc_shape *shape, size_t side) {
    const croc_operand_shape *operand = &shape->operands[side];
    const croc_kernel_traits *traits = &kernel->traits;
    bool reaches = traits->box_a ? operand->is_mappable
                                 : !operand->is_array || traits->alignment <= croc_types[operand->type].bytes;
    return operand->type == croc_stored_type(kernel, operand->rounding) && operand->rounding == operand->type &&
           has_lines(shape, kernel->layout, side) && operand->alignment >= traits->alignment &&
           operand->line_stride <= croc_max_stride(traits) && reaches;
}

static bool writes_in_place(const croc_kernel *kernel, const croc_shape *shape) {
    const croc_type_info *type = &croc_types[kernel->type];
    uint32_t capabilities = kernel->traits.capabilities;
    bool quantizes = shape->ending == CROC_QUANTIZING_ENDING && (capabilities & CROC_QUANTIZES);
    bool does_ending = shape->ending == CROC_NO_ENDING || quantizes ||
                       (shape->ending == CROC_FUSABLE_ENDING && (capabilities & CROC_FUSES));
    bool narrows = (capabilities & CROC_NARROWS) && croc_types[shape->output_type].bytes == 2;
    return does_ending &&
           (kernel->layout == CROC_ANY_LAYOUT ||
            ((shape->output_type == type->output || shape->output_type == type->accumulator || narrows || quantizes) &&
             shape->output_stride <= croc_max_stride(&kernel->traits)));
}

static croc_padding pad_partials(const croc_kernel *kernel, const croc_shape *shape, uint64_t splits) {
    uint64_t bytes = croc_types[croc_types[kernel->type].accumulator].bytes;
    return croc_pad(shape->m * bytes, shape->n, splits * shape->batches, 1);
}

/* What a kernel needs around it. */
typedef struct {
    croc_padding packs[2];
    uint64_t partial_bytes; /* of one split */
    uint64_t most_splits;   /* that the rest of the workspace holds */
    bool needs_partials;    /* even with no split */
} staging;

static float element_bytes(const croc_kernel *kernel, size_t side) {
    return (float)croc_element_bits(kernel->type, kernel->traits.capabilities, side) / 8;
}

static bool plan_staging(const croc_kernel *kernel, const croc_shape *shape, staging *out) {
    bool is_portable = kernel->layout == CROC_ANY_LAYOUT;
    uint64_t free_bytes = shape->workspace_bytes;
    *out = (staging){.needs_partials = !writes_in_place(kernel, shape)};
    for (size_t side = 0; side < 2 && shape->k > 0 && !is_portable; side++) {
        if (reads_in_place(kernel, shape, side)) {
            continue;
        }
        if (element_bytes(kernel, side) < 1) {
            return false;
        }
        uint64_t outer = side == 0 ? shape->m : shape->n;
        bool is_k_major = croc_is_transposed(kernel->layout, side) == (side == 0);
        out->packs[side] =
            croc_pad((is_k_major ? shape->k : outer) * croc_types[kernel->type].bytes, is_k_major ? outer : shape->k,
                     shape->operands[side].is_shared ? 1 : shape->batches, kernel->traits.alignment);
        if (out->packs[side].bytes > free_bytes || out->packs[side].line_stride > croc_max_stride(&kernel->traits)) {
            return false;
        }
        free_bytes -= out->packs[side].bytes;
    }
    const croc_padding one = pad_partials(kernel, shape, 1);
    if (one.bytes <= free_bytes && one.line_stride <= croc_max_stride(&kernel->traits)) {
        out->partial_bytes = one.matrix_stride * shape->batches;
        out->most_splits = free_bytes / out->partial_bytes;
    }
    out->most_splits = croc_max(out->most_splits, !out->needs_partials);
    return out->most_splits > 0;
}

static croc_workload workload_of(const croc_machine *machine, uint32_t units, const croc_kernel *kernel,
                                 const croc_shape *shape, const staging *around) {
    float byte_cycles = 1 / (float)machine->bytes_per_cycle;
    croc_workload work = {(float)shape->m,
                          (float)shape->n,
                          (float)shape->k,
                          (float)shape->batches,
                          (float)units,
                          .triangle = (float)shape->is_triangle,
                          .needs_partials = (float)around->needs_partials,
                          .splits = (float)shape->splits,
                          .most_splits = (float)(int32_t)croc_min(around->most_splits, CROC_GEMM_MAX_EXTENT),
                          .launch_cycles = (float)machine->launch_cycles,
                          .partial_cycles = (float)(int64_t)around->partial_bytes * byte_cycles};
    for (size_t side = 0; side < 2; side++) {
        const croc_operand_shape *operand = &shape->operands[side];
        float elements = (side == 0 ? work.m : work.n) * work.k * (operand->is_shared ? 1 : work.batches);
        work.input_cycles += elements * element_bytes(kernel, side) * byte_cycles;
        if (around->packs[side].bytes) {
            float bytes = elements * (float)croc_types[operand->type].bytes + (float)(int64_t)around->packs[side].bytes;
            work.packing_cycles += work.launch_cycles + bytes * byte_cycles;
        }
    }
    work.line_cycles = work.k * (element_bytes(kernel, 0) + element_bytes(kernel, 1)) / 2 * byte_cycles / L2_SPEEDUP;
    work.output_cycles = work.m * work.n * work.batches * (float)croc_types[shape->output_type].bytes *
                         (shape->reads_c ? 2.0F : 1) * (shape->is_triangle ? 0.5F : 1) * byte_cycles;
    return work;
}

static bool may_serve(const croc_catalog *catalog, const croc_kernel *kernel, const croc_shape *shape) {
    return croc_kernel_takes(catalog, kernel, shape->operands[0].rounding, shape->operands[1].rounding,
                             shape->allows_xf32, shape->modes) &&
           (kernel->layout == CROC_ANY_LAYOUT || (!shape->needs_portable && layout_serves(catalog, kernel, shape)));
}

bool croc_workload_of(const croc_catalog *catalog, uint32_t units, const croc_shape *shape, croc_workload *work) {
    const croc_kernel *kernel = &catalog->kernels[shape->kernel - 1];
    staging around;
    if (!may_serve(catalog, kernel, shape) || !plan_staging(kernel, shape, &around)) {
        return false;
    }
    *work = workload_of(&catalog->machine, units, kernel, shape, &around);
    return true;
}

typedef struct {
    const croc_catalog *catalog;
    uint32_t units;
    const croc_shape *shape;

    croc_leader leader;
    bool is_served_in_place;

    const croc_shared_weights *network; /* that has filled the layers */
    croc_layers *layers;

    /* Vectors whose splits are still to be priced, and the kernel whose needs gave the last one's workload. */
    croc_pricing *pending;
    size_t pending_count;
    const croc_kernel *staged;
} search;

static void finish_pending(search *state) {
    for (; state->pending_count > 0; state->pending_count--) {
        croc_price_other_plans(&state->pending[state->pending_count - 1], &state->leader);
    }
}

/* Prices the lanes from `first` to before `end`, all of which need what `kernel` needs. */
static void try_lanes(search *state, const croc_kernel *kernel, uint32_t first, uint32_t end) {
    if (state->pending_count == MOST_PENDING) {
        finish_pending(state);
    }
    croc_pricing *lanes = &state->pending[state->pending_count];
    staging around;
    if (state->pending_count && croc_kernels_need_alike(state->staged, kernel) &&
        state->staged->traits.max_stride == kernel->traits.max_stride) {
        lanes->work = lanes[-1].work;
    } else if (plan_staging(kernel, state->shape, &around)) {
        lanes->work = workload_of(&state->catalog->machine, state->units, kernel, state->shape, &around);
    } else {
        return;
    }
    state->staged = kernel;
    state->pending_count++;
    lanes->vector = &state->catalog->vectors[kernel->vector];
    if (lanes->vector->network && lanes->vector->network != state->network) {
        state->network = lanes->vector->network;
        croc_features_of(state->shape, state->layers->features);
        croc_run_hidden_layers(state->network, state->layers);
    }
    croc_factors_of(lanes->vector, state->layers, &lanes->factors);
    for (size_t lane = 0; kernel->traits.box_a && lane < CROC_LANES; lane++) {
        lanes->factors.of[CROC_TERM_LAUNCH][lane] *= MAPS_LAUNCH_FACTOR;
    }
    croc_price_first_plans(lanes, first, end, &state->leader);
    state->is_served_in_place |=
        state->leader.kernel && lanes->work.packing_cycles == 0 && lanes->work.needs_partials == 0;
}

static void try_kernel(search *state, uint32_t index) {
    const croc_kernel *kernel = &state->catalog->kernels[index - 1];
    if (may_serve(state->catalog, kernel, state->shape)) {
        try_lanes(state, kernel, kernel->lane, kernel->lane + 1);
    }
}

/* No stride of an operand, a pack or the partial sums is longer. */
static uint64_t stride_bound(const croc_shape *shape) {
    uint64_t packed = croc_max(croc_max(shape->m, shape->n), shape->k) * WIDEST_ELEMENT_BYTES + CROC_MAX_ALIGNMENT;
    return croc_max(croc_max(shape->operands[0].line_stride, shape->operands[1].line_stride),
                    croc_max(packed, shape->output_stride == UINT64_MAX ? 0 : shape->output_stride));
}

/* A vector's kernels are tried one by one only where a stride or a thin B may suit some of them. */
static void try_generated(search *state, croc_type type) {
    const croc_catalog *catalog = state->catalog;
    uint32_t layouts = serving_layouts(catalog, type, state->shape);
    uint64_t stride = stride_bound(state->shape);
    for (uint32_t i = catalog->first_vectors[type]; i < catalog->first_vectors[type + 1]; i++) {
        const croc_kernel_vector *vector = &catalog->vectors[i];
        bool serves = (layouts >> vector->layout & 1) && has_modes(vector->strictest, state->shape->modes);
        if (serves && stride <= croc_max_stride(&vector->strictest->traits)) {
            try_lanes(state, vector->strictest, 0, vector->count);
        } else if (serves || (vector->layout != CROC_ANY_LAYOUT && may_transpose_b(state->shape, vector->layout))) {
            for (uint32_t lane = 0; lane < vector->count; lane++) {
                if (serves || vector->tile_n[lane] <= THIN_COLUMNS) {
                    try_kernel(state, vector->kernels[lane]);
                }
            }
        }
    }
}

static void try_all(search *state) {
    const croc_catalog *catalog = state->catalog;
    const croc_shape *shape = state->shape;
    croc_type a = shape->operands[0].rounding;
    for (croc_type type = CROC_F16; type < CROC_TYPE_COUNT && !shape->needs_portable; type++) {
        if (generated_type_takes(catalog, type, a, shape->operands[1].rounding, shape->allows_xf32, shape->modes)) {
            try_generated(state, type);
        }
    }
    /* The portable kernels' costs are rough, so they compete only with repacking. */
    for (uint32_t i = catalog->first_vectors[a]; i < catalog->first_vectors[a + 1] && !state->is_served_in_place; i++) {
        if (catalog->vectors[i].layout == CROC_ANY_LAYOUT && has_modes(catalog->vectors[i].strictest, shape->modes)) {
            try_lanes(state, catalog->vectors[i].strictest, 0, catalog->vectors[i].count);
        }
    }
}

/* The prices are floats, which cannot count every step of a long k, so the winner's split is redone in integers. */
static croc_plan winning_plan(const search *state) {
    const croc_shape *shape = state->shape;
    const croc_kernel *kernel = &state->catalog->kernels[state->leader.kernel - 1];
    staging around;
    if (!plan_staging(kernel, shape, &around)) {
        return (croc_plan){0};
    }
    uint64_t splits = croc_max(croc_min((uint64_t)state->leader.splits, around.most_splits), 1);
    uint64_t steps = croc_max(croc_ceil(shape->k, kernel->traits.tile_k), 1);
    uint64_t steps_per_split = croc_ceil(steps, splits);
    croc_plan plan = {state->leader.kernel,
                      (uint32_t)croc_ceil(steps, steps_per_split),
                      (uint32_t)steps_per_split * kernel->traits.tile_k,
                      {around.packs[0], around.packs[1]},
                      .cycles = state->leader.cycles};
    if (plan.splits > 1 || around.needs_partials) {
        plan.partials = pad_partials(kernel, shape, plan.splits);
    }
    return plan;
}

croc_plan croc_select(const croc_catalog *catalog, uint32_t units, const croc_shape *shape, croc_bulk *bulk) {
    croc_layers layers;
    croc_pricing pending[MOST_PENDING];
    search state = {catalog, units, shape, .leader.cycles = FLT_MAX, .layers = &layers, .pending = pending};
    if (!shape->kernel) {
        try_all(&state);
    } else if (shape->kernel <= catalog->count) {
        try_kernel(&state, shape->kernel);
    }
    finish_pending(&state);
    if (bulk) {
        *bulk = state.leader.bulk;
    }
    return state.leader.kernel ? winning_plan(&state) : (croc_plan){0};
}
