/* The C API's product, and its heuristic. */
#include "product.h"

/* An empty D still has a largest magnitude and a bias gradient. Its call may leave any address null. */
static croc_result summarize_empty(croc_context *context, const lt_product *product) {
    croc_fused_problem problem = product->problem;
    croc_epilogue *parts = &problem.epilogue;
    const croc_input *summed = parts->sums == CROC_SUMS_OF_A ? &problem.a : &problem.b;
    if (!product->call.matmul.bias || (parts->sums != CROC_SUMS_OF_D && problem.k > 0 && !summed->view.at.base)) {
        parts->sums = CROC_NO_SUMS;
    }
    return croc_fused_run(context, &problem, (croc_choice){0});
}

croc_result lt_run(const char *method, const lt_handle *handle, croc_context *context, const lt_product *product,
                   croc_choice choice) {
    if (lt_is_empty(product)) {
        return summarize_empty(context, product);
    }
    context->last = (croc_choice){0};
    croc_result result = croc_fused_run(context, &product->problem, choice);
    if (!result) {
        const croc_choice portable = {croc_fused_kernel_count(handle->catalog), 1};
        const croc_choice ran = context->last.kernel ? context->last : portable;
        lt_count_run(handle, product, ran);
        lt_log_run(method, handle, product, choice, ran);
    }
    return result;
}

hipblasStatus_t hipblasLtMatmul(hipblasLtHandle_t handle, hipblasLtMatmulDesc_t matmulDesc, const void *alpha,
                                const void *A, hipblasLtMatrixLayout_t Adesc, const void *B,
                                hipblasLtMatrixLayout_t Bdesc, const void *beta, const void *C,
                                hipblasLtMatrixLayout_t Cdesc, void *D, hipblasLtMatrixLayout_t Ddesc,
                                const hipblasLtMatmulAlgo_t *algo, void *workspace, size_t workspaceSizeInBytes,
                                hipStream_t stream) {
    lt_log(LT_API, __func__, "A=%p B=%p C=%p D=%p algo=%p workSpace=%p workSpaceSizeInBytes=%zu stream=%p", A, B, C, D,
           (const void *)algo, workspace, workspaceSizeInBytes, (void *)stream);
    if (!handle) {
        return LT_REFUSE(HIPBLAS_STATUS_NOT_INITIALIZED, __func__, "the handle is null");
    }
    lt_product product;
    hipblasStatus_t status = lt_call_of(__func__, matmulDesc, Adesc, Bdesc, Cdesc, Ddesc, &product.call);
    if (status) {
        return status;
    }
    if (!alpha || !beta || (!workspace && workspaceSizeInBytes > 0)) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, __func__, "alpha, beta or a workspace with a size is null");
    }
    lt_place(&product.call, alpha, A, B, beta, C, D);
    lt_algo read = {.is_first_choice = true};
    lt_loan loan;
    status = lt_lower(__func__, &product);
    status = status || !algo ? status : lt_read_algo(__func__, handle, algo, 0, &read);
    status = status ? status : lt_borrow(handle, stream, workspace, workspaceSizeInBytes, &loan);
    return status ? status : lt_return(&loan, lt_run("c", handle, loan.context, &product, lt_choice_of(read)));
}

hipblasStatus_t hipblasLtMatmulAlgoGetHeuristic(hipblasLtHandle_t handle, hipblasLtMatmulDesc_t matmulDesc,
                                                hipblasLtMatrixLayout_t Adesc, hipblasLtMatrixLayout_t Bdesc,
                                                hipblasLtMatrixLayout_t Cdesc, hipblasLtMatrixLayout_t Ddesc,
                                                hipblasLtMatmulPreference_t pref, int requestedAlgoCount,
                                                hipblasLtMatmulHeuristicResult_t heuristicResultsArray[],
                                                int *returnAlgoCount) {
    if (returnAlgoCount) {
        *returnAlgoCount = 0;
    }
    if (!handle || !pref) {
        return LT_REFUSE(HIPBLAS_STATUS_NOT_INITIALIZED, __func__, "the handle or the preference is null");
    }
    lt_product product;
    hipblasStatus_t status = lt_call_of(__func__, matmulDesc, Adesc, Bdesc, Cdesc, Ddesc, &product.call);
    if (status) {
        return status;
    }
    if (requestedAlgoCount < 1 || !heuristicResultsArray || !returnAlgoCount) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, __func__, "there is no room for a result");
    }
    product.call.is_query = true;
    status = lt_lower(__func__, &product);
    /* Programs take an empty list as the sign to try another library, and an error as fatal. */
    if (status) {
        return status == HIPBLAS_STATUS_NOT_SUPPORTED ? HIPBLAS_STATUS_SUCCESS : status;
    }
    const lt_group group = {handle, &product, 1};
    return lt_rank(__func__, &group, ((const lt_preference *)pref)->workspace_bytes, requestedAlgoCount,
                   heuristicResultsArray, returnAlgoCount);
}
