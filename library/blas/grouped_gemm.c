#include "grouped_gemm.h"

#include "group_kernels.h"
#include "group_plan.h"
#include "multiply.h"
#include "portable.h"

#include <string.h>

#define FIELD(member) ((uint32_t)offsetof(croc_product_record, member))

static const croc_portable grouped_gemm = {"grouped", .symbol = "croc_grouped_gemm"};
static const croc_portable store_groups = {"grouped", .symbol = "croc_store_groups"};
static const croc_portable write_records = {"grouped", .symbol = "croc_write_records"};

/* Fills one argument block after another with the groups that are within its limits. */
typedef struct {
    const croc_queue *queue;
    croc_group_cursor at;
    bool counts_products;  /* for its items, or else tiles */
    uint32_t items;        /* of the groups so far */
    uint32_t most_batches; /* of a group in this block */
    croc_grouped_args args;
} packer;

static void start_packer(packer *self, const croc_queue *queue, const croc_group_list *list, croc_measures limits) {
    const croc_problem *model = &list->model;
    *self = (packer){queue,
                     {.list = list},
                     .args = {.arrays = {model->a.at.base, model->b.at.base, model->c.at.base, model->d.at.base},
                              .limits = limits,
                              .input_type = model->a.type,
                              .output_type = model->d.type,
                              .rounding = model->a_rounding,
                              .rounding_mode = model->rounding_mode}};
    memcpy(self->args.sizes, list->sizes, sizeof list->sizes);
}

static croc_packed_group packed(const croc_group_cursor *at, uint32_t first_item) {
    const croc_gemm_group *group = &at->group;
    croc_packed_group made = {group->alpha.bits, group->beta.bits, .batches = (uint32_t)group->batches,
                              .first_pointer = (uint32_t)at->first_pointer, .first_item = first_item};
    for (size_t i = 0; i < CROC_SIZE_COUNT; i++) {
        made.sizes[i] = (uint32_t)group->sizes[i];
    }
    const croc_value *const scalars[] = {&group->alpha, &group->beta};
    for (uint32_t i = 0; i < 2; i++) {
        made.flags |= (uint32_t)scalars[i]->is_address << (CROC_GEMM_ALPHA_IS_ADDRESS + i) |
                      (uint32_t)(scalars[i]->is_address && scalars[i]->type == CROC_F16) << CROC_GEMM_ADDRESSED_HALVES |
                      (uint32_t)(group->operations[i] == CROC_CONJ_TRANS) << (CROC_GEMM_CONJUGATE_A + i);
        made.transposes |= (uint32_t)(group->operations[i] > CROC_NO_TRANS) << i;
    }
    return made;
}

/* Returns false once no group is left. With sizes on the device, one group stands for all. */
static bool pack_block(packer *self) {
    croc_grouped_args *args = &self->args;
    const croc_group_list *list = self->at.list;
    args->count = self->most_batches = 0;
    while (args->count < CROC_GROUPS_IN_BLOCK && croc_next_group(&self->at)) {
        if (list->sizes[0]) {
            self->at.first_pointer = 0;
            self->at.next = self->at.group.batches = list->count;
        } else if (!croc_is_within(self->at.measures, args->limits)) {
            continue;
        }
        const croc_packed_group *group = &args->groups[args->count];
        args->groups[args->count++] = packed(&self->at, self->items);
        self->items += self->counts_products ? group->batches : (uint32_t)self->at.measures.of[CROC_TILES];
        self->most_batches = croc_max_u32(self->most_batches, group->batches);
    }
    return args->count > 0;
}

static croc_result launch(packer *self, const croc_portable *kernel, int64_t items, int64_t batches) {
    return croc_portable_launch(self->queue, kernel, croc_types[self->args.input_type].accumulator, &self->args.grid,
                                sizeof self->args, items, batches);
}

static croc_result run_stored(packer *self, uint64_t address) {
    croc_result result = CROC_OK;
    uint32_t count = 0;
    while (!result && pack_block(self)) {
        self->args.destination = address + count * sizeof(croc_packed_group);
        count += self->args.count;
        result = launch(self, &store_groups, 1, 1);
    }
    self->args.stored_groups = address;
    self->args.count = count;
    return result ? result : launch(self, &grouped_gemm, self->items, 1);
}

static croc_result run_portable(croc_queue *queue, const croc_group_list *list, const croc_portable_groups *plan) {
    packer self;
    start_packer(&self, queue, list, plan->limits);
    croc_scratch scratch;
    if (plan->stores_groups && croc_workspace_take(queue, (size_t)plan->joined * sizeof(croc_packed_group), &scratch)) {
        return croc_return_after(queue, &scratch, run_stored(&self, scratch.address));
    }
    croc_result result = CROC_OK;
    for (; !result && pack_block(&self); self.items = 0) {
        result = list->sizes[0] ? launch(&self, &grouped_gemm, (int64_t)plan->most_tiles, list->count)
                                : launch(&self, &grouped_gemm, self.items, 1);
    }
    return result;
}

static croc_group_table table_of(uint64_t records, uint32_t count) {
    croc_group_table table = {records, .count = count, .record_bytes = sizeof(croc_product_record)};
    for (size_t field = 0; field < CROC_GROUP_FIELD_COUNT; field++) {
        table.offsets[field] = FIELD(zero);
    }
    table.offsets[CROC_GROUP_M] = FIELD(sizes[CROC_SIZE_M]);
    table.offsets[CROC_GROUP_N] = FIELD(sizes[CROC_SIZE_N]);
    table.offsets[CROC_GROUP_K] = FIELD(sizes[CROC_SIZE_K]);
    table.offsets[CROC_GROUP_BATCHES] = FIELD(batches);
    table.offsets[CROC_GROUP_ALPHA] = FIELD(alpha);
    table.offsets[CROC_GROUP_BETA] = FIELD(beta);
    for (uint32_t i = 0; i < CROC_GROUPED_OPERANDS; i++) {
        table.offsets[CROC_GROUP_MATRIX + i] = FIELD(matrices) + i * (uint32_t)sizeof(uint64_t);
        table.offsets[CROC_GROUP_LINE_STRIDE + i] = FIELD(sizes[CROC_SIZE_LDA]) + i * (uint32_t)sizeof(uint32_t);
    }
    return table;
}

/* Such a kernel takes neither pointer arrays nor scalars by address, so another first resolves them. */
static croc_result run_generated(const croc_queue *queue, croc_kernel *kernel, const croc_group_list *list,
                                 const croc_generated_groups *plan, uint64_t records) {
    packer self;
    start_packer(&self, queue, list, (croc_measures){{UINT64_MAX, UINT64_MAX, UINT64_MAX}});
    self.counts_products = true;
    self.args.destination = records;
    croc_result result = CROC_OK;
    while (!result && pack_block(&self)) {
        result =
            launch(&self, &write_records, croc_ceil_u32(self.most_batches, CROC_PORTABLE_THREADS), self.args.count);
    }
    const croc_group_table table = table_of(records, plan->records);
    return result ? result : croc_launch_groups(queue, kernel, &plan->model, &(croc_fusion){0}, &table);
}

/* Gives CROC_UNSUITED, having queued nothing, unless a generated kernel takes fewer cycles and can run. */
static croc_result try_generated(croc_context *context, croc_catalog *catalog, const croc_group_list *list,
                                 double cycles) {
    croc_queue *queue = &context->queue;
    const croc_generated_groups plan = croc_plan_generated_groups(queue, catalog, list);
    if (!plan.kernel || plan.cycles >= cycles) {
        return CROC_UNSUITED;
    }
    croc_kernel *kernel = &catalog->kernels[plan.kernel - 1];
    croc_result result = queue->is_dry ? CROC_OK : croc_device_load(queue->device, &kernel->function);
    croc_scratch scratch;
    if (result || !croc_workspace_take(queue, plan.records * sizeof(croc_product_record), &scratch)) {
        return result && result != CROC_DAMAGED ? result : CROC_UNSUITED;
    }
    context->last = queue->is_dry ? context->last : (croc_choice){plan.kernel, 1};
    return croc_return_after(queue, &scratch, run_generated(queue, kernel, list, &plan, scratch.address));
}

croc_result croc_grouped_gemm_run(croc_context *context, const croc_group_list *list) {
    croc_catalog *catalog = NULL;
    croc_result result = croc_catalog_of(context->queue.device, &catalog);
    if (result) {
        return result;
    }
    const croc_portable_groups plan = croc_plan_portable_groups(context, catalog, list);
    result = try_generated(context, catalog, list, plan.cycles);
    if (result != CROC_UNSUITED) {
        return result;
    }
    context->last = context->queue.is_dry ? context->last : (croc_choice){0};
    result = plan.joined ? run_portable(&context->queue, list, &plan) : CROC_OK;
    for (croc_group_cursor at = {.list = list}; plan.apart && !result && croc_next_group(&at);) {
        if (!croc_is_within(at.measures, plan.limits)) {
            const croc_problem problem = croc_group_problem(&at);
            result = croc_multiply(context, &problem, (croc_choice){0});
        }
    }
    return result;
}
