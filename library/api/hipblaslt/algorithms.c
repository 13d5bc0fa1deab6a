/* Algorithms: their bytes, their ranking, and the workspace that they need. */
#include "instance.h"
#include "planned.h"
#include "product.h"
#include "spares.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(lt_algo) <= sizeof((hipblasLtMatmulAlgo_t){0}.data), "an algo must fit its bytes");

static hipblasLtMatmulHeuristicResult_t result_of(lt_algo algo, size_t limit, size_t bytes, float waves) {
    hipblasLtMatmulHeuristicResult_t result = {
        .algo.max_workspace_bytes = limit, .workspaceSize = bytes, .wavesCount = waves};
    memcpy(result.algo.data, &algo, sizeof algo);
    return result;
}

int lt_index_of(const hipblasLtMatmulAlgo_t *algo) {
    int32_t index = 0;
    memcpy(&index, algo->data, sizeof index);
    return index < 0 ? -1 : index;
}

const char *lt_kernel_name(hipblasLtHandle_t handle, int index) {
    return handle ? croc_fused_kernel_name(((const lt_handle *)handle)->catalog, (uint32_t)index) : NULL;
}

hipblasLtMatmulHeuristicResult_t lt_result_at(int index) {
    return result_of((lt_algo){.index = index}, SIZE_MAX, 0, 1);
}

hipblasStatus_t lt_read_algo(const char *function, const lt_handle *handle, const hipblasLtMatmulAlgo_t *algo,
                             uint32_t splits, lt_algo *read) {
    memcpy(read, algo->data, sizeof *read);
    uint32_t count = croc_fused_kernel_count(handle->catalog);
    if (read->index < 1 || (uint32_t)read->index > count) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "there is no algorithm %d. This device's are 1 to %u",
                         read->index, count);
    }
    if (splits) {
        *read = (lt_algo){.index = read->index, .splits = splits};
    }
    return HIPBLAS_STATUS_SUCCESS;
}

croc_context *lt_borrow_planner(const lt_handle *handle, size_t limit) {
    croc_context *context = croc_spare_borrow(handle->device);
    if (context) {
        context->queue.workspace_bytes = croc_min(limit, CROC_DEFAULT_WORKSPACE_BYTES);
    }
    return context;
}

/* Whether the algorithm serves every product. */
static bool measure(croc_context *context, const lt_group *group, lt_algo algo, size_t *bytes) {
    *bytes = 0;
    for (const lt_product *product = group->products; product < group->products + group->count; product++) {
        croc_algorithm algorithm = {.choice = lt_choice_of(algo)};
        uint32_t count = 0;
        bool serves =
            lt_is_empty(product) ||
            (algo.is_first_choice ? croc_fused_rank(context, &product->problem, 1, &algorithm, &count) == CROC_OK
                                  : croc_fused_accepts(context, group->handle->catalog, &product->problem, &algorithm));
        if (!serves) {
            return false;
        }
        *bytes = croc_max(*bytes, algorithm.workspace_bytes);
    }
    return true;
}

hipblasStatus_t lt_measure(const char *function, const lt_group *group, lt_algo algo, size_t limit, size_t *bytes) {
    croc_context *context = lt_borrow_planner(group->handle, limit);
    if (!context) {
        return HIPBLAS_STATUS_ALLOC_FAILED;
    }
    bool serves = measure(context, group, algo, bytes);
    croc_spare_return(context);
    if (!serves) {
        lt_log(LT_INFO, function, "algorithm %d does not serve this problem, with this split-K and workspace",
               algo.index);
    }
    return serves ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_INVALID_VALUE;
}

static double work_of(const croc_fused_problem *problem) {
    return (double)problem->m * (double)problem->n * (double)problem->k * (double)problem->batches;
}

const lt_product *lt_largest_of(const lt_group *group) {
    const lt_product *largest = group->products;
    for (const lt_product *product = largest + 1; product < group->products + group->count; product++) {
        largest = work_of(&product->problem) > work_of(&largest->problem) ? product : largest;
    }
    return largest;
}

/* A group is ranked by its largest product. Each of the others finds its own split-K. */
static croc_result rank(croc_context *context, const lt_group *group, size_t limit, uint32_t most,
                        croc_algorithm *ranked, hipblasLtMatmulHeuristicResult_t *results, int *count) {
    uint32_t found = 0;
    croc_result result = croc_fused_rank(context, &lt_largest_of(group)->problem, most, ranked, &found);
    for (uint32_t i = 0; i < found && i < most && !result; i++) {
        const lt_algo algo = {(int32_t)ranked[i].choice.kernel, group->count > 1 ? 0 : ranked[i].choice.splits, i == 0};
        size_t bytes = ranked[i].workspace_bytes;
        if (group->count == 1 || measure(context, group, algo, &bytes)) {
            results[(*count)++] = result_of(algo, limit, bytes, ranked[i].waves);
        }
    }
    return result;
}

hipblasStatus_t lt_rank(const char *function, const lt_group *group, size_t limit, int most,
                        hipblasLtMatmulHeuristicResult_t *results, int *count) {
    *count = 0;
    uint32_t room = croc_min_u32((uint32_t)most, croc_fused_kernel_count(group->handle->catalog));
    croc_algorithm only;
    croc_algorithm *many = room > 1 ? malloc(room * sizeof *many) : NULL;
    if (room > 1 && !many) {
        return lt_status_of(croc_fail(CROC_NO_MEMORY, "out of host memory."));
    }
    croc_context *context = lt_borrow_planner(group->handle, limit);
    croc_result result = CROC_NO_MEMORY;
    if (context) {
        result = rank(context, group, limit, room, many ? many : &only, results, count);
        croc_spare_return(context);
    }
    free(many);
    lt_log(LT_API, function, "maxWorkspaceBytes=%zu requestedAlgoCount=%d returnAlgoCount=%d", limit, most, *count);
    return lt_status_of(result);
}

hipblasStatus_t lt_is_tuned(const lt_group *group, bool *is_tuned) {
    croc_context *context = lt_borrow_planner(group->handle, SIZE_MAX);
    if (!context) {
        return HIPBLAS_STATUS_ALLOC_FAILED;
    }
    *is_tuned =
        croc_fused_plan(context, group->handle->catalog, &lt_largest_of(group)->problem, (croc_choice){0}).plan.row !=
        NULL;
    croc_spare_return(context);
    return HIPBLAS_STATUS_SUCCESS;
}
