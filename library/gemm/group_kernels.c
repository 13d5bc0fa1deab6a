#include "group_kernels.h"

#include "launch.h"

#include <math.h>

/* With tensor maps, a tile is only as wide as its group needs, and its steps take what their loads or their multiplies
 * do. Without, it is whole, and a compute unit's workgroups hide each other's latency. */
static float cycles_of(const croc_device *device, const croc_catalog *catalog, const croc_kernel *kernel,
                       croc_group_totals totals, double k) {
    const croc_kernel_traits *traits = &kernel->traits;
    double products = fmax(totals.products, 1);
    double m = totals.rows / products;
    double n = totals.columns / products;
    double columns = fmax(n / traits->tile_n + 0.5, 1);
    double waves = ceil(products * columns * ceil(m / traits->tile_m) / (double)croc_slots(traits, device->units));
    double own_rows = (double)traits->tile_m / traits->cluster;
    double share = (own_rows + n / columns) / (own_rows + traits->tile_n);
    double steps = ceil(k / traits->tile_k);
    double rounds = ceil(waves / traits->resident);
    double compute = traits->box_a ? waves * (steps * traits->step_cycles + traits->tile_cycles) * share
                                   : steps * fmax(waves * traits->step_cycles, rounds * traits->latency_cycles) +
                                         rounds * traits->tile_cycles;
    double memory = products * (m + n) * k * croc_types[kernel->type].bytes / catalog->machine.bytes_per_cycle;
    return (float)(catalog->machine.launch_cycles + hypot(compute, memory));
}

/* A kernel without tensor maps takes longer strides too, but a line at a time. */
static bool is_in_reach(const croc_kernel_traits *traits, const croc_shape *shape) {
    uint64_t stride =
        croc_max(croc_max(shape->operands[0].line_stride, shape->operands[1].line_stride), shape->output_stride);
    return traits->box_a || stride <= croc_max_stride(traits);
}

croc_plan croc_select_for_groups(const croc_device *device, const croc_catalog *catalog, const croc_problem *model,
                                 croc_group_totals totals, uint32_t preferred) {
    const croc_shape shape = croc_shape_of(model);
    croc_plan best = {0};
    for (uint32_t index = 1; index <= catalog->count && best.kernel != (preferred ? preferred : UINT32_MAX); index++) {
        const croc_kernel *kernel = &catalog->kernels[index - 1];
        if (!(kernel->traits.capabilities & CROC_TAKES_GROUPS) || !croc_has_layout(&shape, kernel->layout) ||
            !is_in_reach(&kernel->traits, &shape) ||
            !croc_kernel_takes(catalog, kernel, model->a.type, model->b.type, false, shape.modes | CROC_TAKES_GROUPS)) {
            continue;
        }
        float cycles = cycles_of(device, catalog, kernel, totals, (double)model->k);
        if (!best.kernel || cycles < best.cycles || index == preferred) {
            best = (croc_plan){index, 1, .cycles = cycles};
        }
    }
    return best;
}

bool croc_map_reaches(const croc_view *view, const croc_view *model, int64_t batches, const int64_t extents[2][2]) {
    const croc_operand_shape shape = croc_operand_shape_of(view, batches);
    bool by_rows = !(shape.lines & CROC_LINES_ARE_COLUMNS);
    return shape.alignment >= CROC_MAP_UNIT && shape.line_stride == croc_operand_shape_of(model, 1).line_stride &&
           extents[0][by_rows] == extents[1][by_rows];
}

croc_result croc_launch_groups(const croc_queue *queue, croc_kernel *kernel, const croc_problem *model,
                               const croc_fusion *fusion, const croc_group_table *table) {
    const croc_ending ending = {.fusion = fusion};
    const croc_launch launch = {&kernel->function, &kernel->traits, kernel->layout,
                                kernel->type,      .splits = 1,     .groups = table};
    croc_problem problem = *model;
    problem.ending = &ending;
    return croc_launch_run(queue, &launch, &problem);
}
