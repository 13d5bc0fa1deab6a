/* The state behind the C++ API's Gemm and GroupedGemm. */
#include "instance.h"

#include "product.h"
#include "spares.h"

#include <stdlib.h>
#include <string.h>

struct lt_instance {
    lt_group group;
    lt_joint joint;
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
    lt_join(&made->group, &made->joint);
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

static uint32_t joint_kernel_within(const lt_instance *instance, lt_algo algo, size_t limit) {
    croc_context *context = lt_borrow_planner(instance->group.handle, limit);
    uint32_t kernel = context ? lt_joint_kernel(context, &instance->group, &instance->joint, algo) : 0;
    if (context) {
        croc_spare_return(context);
    }
    return kernel;
}

/* Workspace is taken in aligned pieces. */
static size_t with_records(const lt_instance *instance, size_t bytes) {
    return croc_max(bytes, croc_round_up(lt_record_bytes(&instance->group), CROC_WORKSPACE_ALIGNMENT));
}

/* The first choice keeps the workspace for running one by one, as it does under capture. */
hipblasStatus_t lt_instance_rank(const lt_instance *instance, size_t limit, int most,
                                 hipblasLtMatmulHeuristicResult_t *results, int *count) {
    static const char function[] = "algoGetHeuristic";
    hipblasStatus_t status = check_set(function, instance);
    if (!status && most < 1) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "no algorithm is asked for");
    }
    status = status ? status : lt_rank(function, &instance->group, limit, most, results, count);
    uint32_t kernel = !status && *count ? joint_kernel_within(instance, (lt_algo){.is_first_choice = true}, limit) : 0;
    if (kernel) {
        memcpy(results->algo.data, &kernel, sizeof kernel);
        results->workspaceSize = with_records(instance, results->workspaceSize);
    }
    return status;
}

hipblasStatus_t lt_instance_measure(const lt_instance *instance, const hipblasLtMatmulAlgo_t *algo, uint32_t splits,
                                    size_t *bytes) {
    static const char function[] = "isAlgoSupported";
    lt_algo read;
    hipblasStatus_t status = check_set(function, instance);
    status = status ? status : lt_read_algo(function, instance->group.handle, algo, splits, &read);
    bool is_joint = !status && joint_kernel_within(instance, read, algo->max_workspace_bytes);
    if (!status) {
        read.is_first_choice |= is_joint;
        status = lt_measure(function, &instance->group, read, algo->max_workspace_bytes, bytes);
    }
    if (!status && is_joint) {
        *bytes = with_records(instance, *bytes);
    }
    return status;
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
    bool has_run = !result && lt_try_joint(loan.context, &instance->group, &instance->joint, instance->algo, &result);
    for (size_t i = 0; i < instance->group.count && !result && !has_run; i++) {
        result =
            lt_run("cpp", instance->group.handle, loan.context, &instance->products[i], lt_choice_of(instance->algo));
    }
    return lt_return(&loan, result || !stop ? result : croc_queue_record(queue, stop));
}

static hipblasStatus_t check_records(const char *function, const lt_instance *instance, const void *records) {
    if (!records) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "the UserArguments are null");
    }
    hipblasStatus_t status = check_set(function, instance);
    if (!status && instance->joint.obstacle) {
        return LT_REFUSE(HIPBLAS_STATUS_NOT_SUPPORTED, function, "UserArguments cannot describe %s",
                         instance->joint.obstacle);
    }
    return status;
}

hipblasStatus_t lt_instance_write_records(const lt_instance *instance, void *records) {
    static const char function[] = "getDefaultValueForDeviceUserArguments";
    hipblasStatus_t status = check_records(function, instance, records);
    size_t filled = status ? 0 : lt_fill_records(&instance->group, records);
    if (!status && filled < instance->group.count) {
        return LT_REFUSE(HIPBLAS_STATUS_NOT_SUPPORTED, function,
                         "group %zu has a size or a stride beyond UserArguments' 32 bits", filled);
    }
    return status;
}

hipblasStatus_t lt_instance_run_records(const lt_instance *instance, const void *records, hipStream_t stream) {
    lt_loan loan;
    hipblasStatus_t status = check_initialized("run", instance);
    status = status ? status : check_records("run", instance, records);
    status = status ? status
                    : lt_borrow(instance->group.handle, stream, instance->workspace, instance->workspace_bytes, &loan);
    if (status) {
        return status;
    }
    lt_log(LT_TRACE, "run", "deviceUserArgs=%p groups=%zu stream=%p", records, instance->group.count, (void *)stream);
    return lt_return(&loan, lt_run_joint(loan.context, &instance->group, &instance->joint, (uintptr_t)records,
                                         lt_choice_of(instance->algo).kernel));
}
