/* The state behind the C++ API's Gemm and GroupedGemm. */
#include "instance.h"

#include "product.h"

#include <stdlib.h>

struct lt_instance {
    lt_group group;
    lt_algo algo; /* its index is 0 until the instance is initialized */
    void *workspace;
    size_t workspace_bytes;
    lt_product products[];
};

hipblasStatus_t lt_instance_create(hipblasLtHandle_t handle, const lt_call *calls, size_t count,
                                   lt_instance **instance) {
    static const char function[] = "setProblem";
    *instance = NULL;
    if (!handle) {
        return LT_REFUSE(HIPBLAS_STATUS_NOT_INITIALIZED, function, "the handle is null");
    }
    if (count == 0 || count > UINT32_MAX) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "there cannot be %zu groups", count);
    }
    lt_instance *made = calloc(1, sizeof *made + (count * sizeof *made->products));
    if (!made) {
        return lt_status_of(croc_fail(CROC_NO_MEMORY, "out of host memory."));
    }
    made->group = (lt_group){handle, made->products, count};
    for (size_t i = 0; i < count; i++) {
        made->products[i].call = calls[i];
        hipblasStatus_t status = lt_lower(function, &made->products[i]);
        if (status) {
            free(made);
            return status;
        }
    }
    *instance = made;
    return HIPBLAS_STATUS_SUCCESS;
}

static hipblasStatus_t check_set(const char *function, const lt_instance *instance) {
    return instance ? HIPBLAS_STATUS_SUCCESS : LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "no problem is set");
}

static hipblasStatus_t check_initialized(const char *function, const lt_instance *instance) {
    return instance && instance->algo.index
               ? HIPBLAS_STATUS_SUCCESS
               : LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "setProblem and then initialize must come first");
}

int lt_instance_kernel_count(const lt_instance *instance) {
    return instance ? (int)croc_fused_kernel_count(instance->group.handle->catalog) : 0;
}

hipblasStatus_t lt_instance_rank(const lt_instance *instance, size_t limit, int most,
                                 hipblasLtMatmulHeuristicResult_t *results, int *count) {
    static const char function[] = "algoGetHeuristic";
    hipblasStatus_t status = check_set(function, instance);
    if (!status && most < 1) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "no algorithm is asked for");
    }
    return status ? status : lt_rank(function, &instance->group, limit, most, results, count);
}

hipblasStatus_t lt_instance_measure(const lt_instance *instance, const hipblasLtMatmulAlgo_t *algo, uint32_t splits,
                                    size_t *bytes) {
    static const char function[] = "isAlgoSupported";
    lt_algo read;
    hipblasStatus_t status = check_set(function, instance);
    status = status ? status : lt_read_algo(function, instance->group.handle, algo, splits, &read);
    return status ? status : lt_measure(function, &instance->group, read, algo->max_workspace_bytes, bytes);
}

hipblasStatus_t lt_instance_initialize(lt_instance *instance, const hipblasLtMatmulAlgo_t *algo, uint32_t splits,
                                       void *workspace, size_t bytes) {
    static const char function[] = "initialize";
    lt_algo read;
    hipblasStatus_t status = check_set(function, instance);
    status = status ? status : lt_read_algo(function, instance->group.handle, algo, splits, &read);
    if (status) {
        return status;
    }
    if (workspace && !bytes) {
        lt_log(LT_HINTS, function, "the workspace goes unused, since setMaxWorkspaceBytes has not given its size");
    }
    instance->algo = read;
    instance->workspace = workspace;
    instance->workspace_bytes = workspace ? bytes : 0;
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t lt_instance_is_tuned(const lt_instance *instance, bool *is_tuned) {
    hipblasStatus_t status = check_set("matmulIsTuned", instance);
    return status ? status : lt_is_tuned(&instance->group, is_tuned);
}

const char *lt_instance_kernel_name(const lt_instance *instance) {
    return instance ? croc_fused_kernel_name(instance->group.handle->catalog, (uint32_t)instance->algo.index) : NULL;
}

hipblasStatus_t lt_instance_run(const lt_instance *instance, hipStream_t stream, hipEvent_t start, hipEvent_t stop) {
    lt_loan loan;
    hipblasStatus_t status = check_initialized("run", instance);
    status = status ? status
                    : lt_borrow(instance->group.handle, stream, instance->workspace, instance->workspace_bytes, &loan);
    if (status) {
        return status;
    }
    const croc_queue *queue = &loan.context->queue;
    croc_result result = start ? croc_queue_record(queue, start) : CROC_OK;
    for (size_t i = 0; i < instance->group.count && !result; i++) {
        result =
            lt_run("cpp", instance->group.handle, loan.context, &instance->products[i], lt_choice_of(instance->algo));
    }
    return lt_return(&loan, result || !stop ? result : croc_queue_record(queue, stop));
}

static hipblasStatus_t find_model(const char *function, const lt_instance *instance, const void *records,
                                  croc_fused_problem *model, croc_groups *groups) {
    if (!records) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "the UserArguments are null");
    }
    hipblasStatus_t status = check_set(function, instance);
    return status ? status : lt_model_of(function, &instance->group, model, groups);
}

hipblasStatus_t lt_instance_write_records(const lt_instance *instance, void *records) {
    static const char function[] = "getDefaultValueForDeviceUserArguments";
    croc_fused_problem model;
    croc_groups groups;
    hipblasStatus_t status = find_model(function, instance, records, &model, &groups);
    return status ? status : lt_write_records(function, &instance->group, records);
}

hipblasStatus_t lt_instance_run_records(const lt_instance *instance, const void *records, hipStream_t stream) {
    croc_fused_problem model;
    croc_groups groups;
    lt_loan loan;
    hipblasStatus_t status = check_initialized("run", instance);
    status = status ? status : find_model("run", instance, records, &model, &groups);
    status = status ? status
                    : lt_borrow(instance->group.handle, stream, instance->workspace, instance->workspace_bytes, &loan);
    if (status) {
        return status;
    }
    lt_log(LT_TRACE, "run", "deviceUserArgs=%p groups=%u stream=%p", records, groups.count, (void *)stream);
    groups.records = (uintptr_t)records;
    return lt_return(&loan, croc_fused_run_groups(loan.context, &model, &groups));
}
