/* A GroupedGemm's products in one launch: when that pays for sizes on the host, and how their records get to the
 * device. */
#include "planned.h"
#include "product.h"

#include <stdlib.h>

static bool all_are_mapped(const lt_group *group, const croc_grouped *grouped) {
    for (size_t i = 0; i < group->count; i++) {
        if (!croc_group_is_mapped(grouped, &group->products[i].problem)) {
            return false;
        }
    }
    return true;
}

void lt_join(const lt_group *group, lt_joint *joint) {
    croc_grouped *grouped = &joint->grouped;
    *joint = (lt_joint){.grouped.largest = &lt_largest_of(group)->problem};
    joint->obstacle = lt_model_of(group, &grouped->model, &grouped->table);
    for (const lt_product *product = group->products; product < group->products + group->count; product++) {
        double batches = lt_is_empty(product) ? 0 : (double)product->problem.batches;
        grouped->products += batches;
        grouped->rows += batches * (double)product->problem.m;
        grouped->columns += batches * (double)product->problem.n;
    }
    joint->is_mapped = all_are_mapped(group, grouped);
}

size_t lt_record_bytes(const lt_group *group) {
    return group->count * sizeof(croc_group);
}

uint32_t lt_joint_kernel(croc_context *context, const lt_group *group, const lt_joint *joint, lt_algo algo) {
    const croc_catalog *catalog = group->handle->catalog;
    const croc_fused_problem *largest = joint->grouped.largest;
    uint32_t preferred = lt_choice_of(algo).kernel;
    if (joint->obstacle || group->count == 1 || croc_workspace_room(&context->queue) < lt_record_bytes(group)) {
        return 0;
    }
    for (size_t i = 0; i < group->count; i++) {
        const croc_fused_problem *problem = &group->products[i].problem;
        if (croc_max(croc_max(problem->m, problem->n), problem->k) > CROC_GEMM_MAX_EXTENT) {
            return 0;
        }
    }
    const croc_plan plan = croc_plan_groups(&context->queue, catalog, &joint->grouped, preferred);
    if (preferred || !plan.kernel) {
        return plan.kernel == preferred ? preferred : 0;
    }
    if (catalog->kernels[plan.kernel - 1].traits.box_a && !joint->is_mapped) {
        return 0;
    }
    /* A few deep products fill the device better one by one, under split-K. */
    float apart = (float)group->count * croc_fused_plan(context, catalog, largest, (croc_choice){0}).plan.cycles;
    return plan.cycles <= apart ? plan.kernel : 0;
}

croc_result lt_run_joint(croc_context *context, const lt_group *group, const lt_joint *joint, uint64_t records,
                         uint32_t preferred) {
    croc_result result = croc_run_groups(context, &joint->grouped, records, preferred);
    if (!result) {
        lt_log(LT_INFO, "run", "algorithm=%u kernel=%s splitK=1", context->last.kernel,
               croc_fused_kernel_name(group->handle->catalog, context->last.kernel));
    }
    return result;
}

/* A graph would keep the address of the records on the host, and outlive them. */
bool lt_try_joint(croc_context *context, const lt_group *group, const lt_joint *joint, lt_algo algo,
                  croc_result *result) {
    croc_queue *queue = &context->queue;
    uint32_t kernel = lt_joint_kernel(context, group, joint, algo);
    size_t bytes = lt_record_bytes(group);
    void *records = kernel && !croc_queue_is_capturing(queue) ? malloc(bytes) : NULL;
    croc_scratch scratch;
    bool runs =
        records && lt_fill_records(group, records) == group->count && croc_workspace_take(queue, bytes, &scratch);
    if (runs) {
        const croc_copy upload = {
            (void *)(uintptr_t)scratch.address, records, bytes, bytes, bytes, 1, .is_upload = true};
        *result = croc_queue_copy(queue, &upload);
        *result = croc_return_after(queue, &scratch,
                                    *result ? *result : lt_run_joint(context, group, joint, scratch.address, kernel));
    }
    free(records);
    return runs;
}
