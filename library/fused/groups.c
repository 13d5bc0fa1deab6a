#include "groups.h"

#include "group_kernels.h"
#include "planned.h"
#include "stages.h"

#define FIELD(member) ((uint32_t)offsetof(croc_group, member))

/* As many as fit at once. */
enum { PORTABLE_WORKGROUPS_PER_UNIT = 4 };

static bool is_by_rows(const croc_grouped *groups) {
    return groups->model.d.at.row_stride == 0;
}

/* The model's leading dimension is 0. A map needs an aligned one, even if then it reaches no group. */
static void take_leading_dimension(croc_operand *model, const croc_operand *example) {
    bool by_rows = model->row_stride == 0;
    int64_t stride = croc_round_up(croc_max(by_rows ? example->row_stride : example->column_stride, 1), CROC_MAP_UNIT);
    *(by_rows ? &model->row_stride : &model->column_stride) = stride;
    model->base = CROC_MAX_ALIGNMENT;
}

static void name_field(croc_broadcast *vector, uint32_t offset) {
    vector->address = vector->address ? offset : 0;
}

/* The largest group with all that any record may ask for. Each part of its epilogue has the offset of its field for an
 * address, so the fusion shows where its own parts lie in a record. */
static croc_fused_problem example_of(const croc_grouped *groups) {
    const croc_fused_problem *largest = groups->largest;
    croc_fused_problem example = groups->model;
    example.m = croc_max(largest->m, 1);
    example.n = croc_max(largest->n, 1);
    example.k = croc_max(largest->k, 1);
    example.batches = 1;
    example.alpha = example.beta = croc_value_one(example.accumulator);
    take_leading_dimension(&example.a.view.at, &largest->a.view.at);
    take_leading_dimension(&example.b.view.at, &largest->b.view.at);
    take_leading_dimension(&example.c.at, &largest->c.at);
    take_leading_dimension(&example.d.at, &largest->d.at);
    name_field(&example.epilogue.row_scales[0], FIELD(a_scale));
    name_field(&example.epilogue.row_scales[1], FIELD(alpha_scale));
    name_field(&example.epilogue.column_scale, FIELD(b_scale));
    name_field(&example.epilogue.bias, FIELD(bias));
    return example;
}

/* Returns false unless one kernel could do all of the example. */
static bool lower(const croc_queue *queue, const croc_catalog *catalog, const croc_grouped *groups, croc_stages *stages,
                  croc_problem *gemm) {
    const croc_fused_problem example = example_of(groups);
    croc_type output = example.d.type;
    bool takes_output = output == example.accumulator || croc_types[output].bytes == 2;
    if (!takes_output || croc_max(croc_max(example.m, example.n), example.k) > CROC_GEMM_MAX_EXTENT ||
        !croc_plan_stages(queue, catalog, &example, stages) || croc_expanded_bytes(stages) ||
        stages->way == CROC_FINISHED || stages->quantizes) {
        return false;
    }
    *gemm = croc_panel_at(&example, stages, 0, (croc_span){0}).gemm;
    return true;
}

static croc_plan choose(const croc_device *device, const croc_catalog *catalog, const croc_grouped *groups,
                        const croc_problem *gemm, uint32_t preferred) {
    bool by_rows = is_by_rows(groups);
    const croc_group_totals totals = {groups->products, by_rows ? groups->columns : groups->rows,
                                      by_rows ? groups->rows : groups->columns};
    return croc_select_for_groups(device, catalog, gemm, totals, preferred);
}

croc_plan croc_plan_groups(const croc_queue *queue, const croc_catalog *catalog, const croc_grouped *groups,
                           uint32_t preferred) {
    croc_stages stages;
    croc_problem gemm;
    return lower(queue, catalog, groups, &stages, &gemm) ? choose(queue->device, catalog, groups, &gemm, preferred)
                                                         : (croc_plan){0};
}

bool croc_group_is_mapped(const croc_grouped *groups, const croc_fused_problem *group) {
    const croc_fused_problem *largest = groups->largest;
    return !croc_fused_multiplies(group) ||
           (croc_map_reaches(&group->a.view, &largest->a.view, group->batches,
                             (const int64_t[][2]){{group->m, group->k}, {largest->m, largest->k}}) &&
            croc_map_reaches(&group->b.view, &largest->b.view, group->batches,
                             (const int64_t[][2]){{group->n, group->k}, {largest->n, largest->k}}));
}

/* Where D's lines are rows, the kernel multiplies the transposes. */
static croc_group_table table_of(const croc_groups *groups, uint64_t records, const croc_fusion *fusion, bool by_rows) {
    croc_group_table table = {records,
                              groups->bias_types,
                              groups->activations,
                              groups->count,
                              sizeof(croc_group),
                              {[CROC_GROUP_M] = by_rows ? FIELD(n) : FIELD(m),
                               [CROC_GROUP_N] = by_rows ? FIELD(m) : FIELD(n),
                               [CROC_GROUP_K] = FIELD(k),
                               [CROC_GROUP_BATCHES] = FIELD(batches),
                               [CROC_GROUP_ALPHA] = FIELD(alpha),
                               [CROC_GROUP_BETA] = FIELD(beta),
                               [CROC_GROUP_BIAS_CODE] = FIELD(bias_type),
                               [CROC_GROUP_ACTIVATION_CODE] = FIELD(activation),
                               [CROC_GROUP_LOWER_LIMIT] = FIELD(limits[0]),
                               [CROC_GROUP_UPPER_LIMIT] = FIELD(limits[1]),
                               [CROC_GROUP_FIRST_SCALAR] = (uint32_t)fusion->scalars[0],
                               [CROC_GROUP_SECOND_SCALAR] = (uint32_t)fusion->scalars[1],
                               [CROC_GROUP_ROW_SCALE] = (uint32_t)fusion->row_scale.address,
                               [CROC_GROUP_COLUMN_SCALE] = (uint32_t)fusion->column_scale.address,
                               [CROC_GROUP_BIAS] = FIELD(bias)}};
    static const uint32_t matrices[][2] = {{FIELD(a), FIELD(a_strides)},
                                           {FIELD(b), FIELD(b_strides)},
                                           {FIELD(c), FIELD(c_strides)},
                                           {FIELD(d), FIELD(d_strides)}};
    for (uint32_t i = 0; i < sizeof matrices / sizeof *matrices; i++) {
        const uint32_t *fields = matrices[i < 2 ? i ^ by_rows : i];
        table.offsets[CROC_GROUP_MATRIX + i] = fields[0];
        table.offsets[CROC_GROUP_LINE_STRIDE + i] = fields[1];
        table.offsets[CROC_GROUP_BATCH_STRIDE + i] = fields[1] + sizeof(uint32_t);
    }
    return table;
}

croc_result croc_run_groups(croc_context *context, const croc_grouped *groups, uint64_t records, uint32_t preferred) {
    const croc_queue *queue = &context->queue;
    croc_catalog *catalog = NULL;
    croc_result result = croc_catalog_of(queue->device, &catalog);
    if (result) {
        return result;
    }
    croc_stages stages;
    croc_problem gemm;
    uint32_t index = lower(queue, catalog, groups, &stages, &gemm)
                         ? choose(queue->device, catalog, groups, &gemm, preferred).kernel
                         : 0;
    croc_kernel *kernel = index ? &catalog->kernels[index - 1] : NULL;
    result = kernel ? croc_device_load(queue->device, &kernel->function) : CROC_DAMAGED;
    context->last = (croc_choice){result ? croc_fused_kernel_count(catalog) : index, 1};
    if (result == CROC_DAMAGED) {
        croc_fused_args args = {.problem = groups->model, .groups = groups->table};
        args.groups.records = records;
        return croc_fused_run_portable(queue, &args, (double)queue->device->units * PORTABLE_WORKGROUPS_PER_UNIT);
    }
    const croc_group_table table = table_of(&groups->table, records, &stages.fusion, is_by_rows(groups));
    return result ? result : croc_launch_groups(queue, kernel, &gemm, &stages.fusion, &table);
}
