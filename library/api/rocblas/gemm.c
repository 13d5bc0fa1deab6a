/* The cores of the GEMM families, and the lists of their solutions. */
#include "gemm_checks.h"
#include "version.h"

#include <string.h>

typedef rocblas_status checker(const croc_call *call, croc_problem *problem);

/* rocBLAS answers a size query before it checks anything, unless A and B are narrower than the scalars. */
static rocblas_status stop_early(const croc_call *call, rocblas_status status) {
    bool is_16_bit = call->a.type == rocblas_datatype_f16_r || call->a.type == rocblas_datatype_bf16_r;
    bool is_checked = call->fp8_compute_type || (is_16_bit && call->compute_type == rocblas_datatype_f32_r);
    bool is_query = call->handle->is_query;
    return is_query && (status == rocblas_status_success || !is_checked) ? rocblas_status_size_unchanged : status;
}

static rocblas_status check_solution(rocblas_handle handle, const croc_problem *problem, uint32_t kernel) {
    croc_catalog *catalog = NULL;
    croc_result result = croc_catalog_of(handle->context.queue.device, &catalog);
    if (!result && !croc_gemm_accepts(&handle->context, catalog, problem, kernel)) {
        result = CROC_UNSUITED;
    }
    return croc_status_of(result);
}

static rocblas_status multiply(const croc_call *call, checker *check) {
    rocblas_handle handle = call->handle;
    croc_problem problem;
    rocblas_status status = check(call, &problem);
    if (status != CONTINUE) {
        return stop_early(call, status);
    }
    croc_choice demanded = handle->pinned;
    if (call->algo == rocblas_gemm_algo_solution_index && call->solution_index > 0) {
        demanded.kernel = (uint32_t)call->solution_index;
    }
    if ((call->flags & rocblas_gemm_flags_check_solution_index) && !handle->is_query) {
        return check_solution(handle, &problem, demanded.kernel);
    }
    size_t peak = handle->context.queue.peak_bytes;
    return croc_status_after(handle, croc_multiply(&handle->context, &problem, demanded), peak);
}

rocblas_status croc_api_gemm(const croc_call *call) {
    return multiply(call, croc_check_gemm);
}

rocblas_status croc_api_gemmt(const croc_call *call) {
    return multiply(call, croc_check_gemmt);
}

rocblas_status croc_api_gemm_ex(const croc_call *call) {
    return multiply(call, croc_check_gemm_ex);
}

/* Of AMD's devices, rocBLAS 6 serves only these, and its programs may choose their path by the refusal. */
static bool is_fp8_refused(const char *target) {
    return croc_soname == 4 && strncmp(target, "gfx", 3) == 0 && strncmp(target, "gfx94", 5) != 0 &&
           strncmp(target, "gfx95", 5) != 0;
}

rocblas_status croc_api_gemm_ex3(const croc_call *call) {
    return is_fp8_refused(call->handle->context.queue.device->target) ? rocblas_status_arch_mismatch
                                                                      : multiply(call, croc_check_gemm_ex3);
}

/* Lists the kernels that serve `problem`, or without one, those that take the call's input type. */
static rocblas_status list_solutions(const croc_call *call, const croc_problem *problem) {
    rocblas_handle handle = call->handle;
    if (!call->list_size) {
        return rocblas_status_invalid_pointer;
    }
    croc_catalog *catalog = NULL;
    croc_result result = croc_catalog_of(handle->context.queue.device, &catalog);
    if (result) {
        return croc_status_of(result);
    }
    croc_type type = croc_multiplied_type(call);
    bool allows_xf32 = handle->math_mode == rocblas_xf32_xdl_math_op;
    rocblas_int count = 0;
    for (uint32_t index = 1; index <= catalog->count; index++) {
        if (problem ? croc_gemm_accepts(&handle->context, catalog, problem, index)
                    : croc_kernel_takes(catalog, &catalog->kernels[index - 1], type, type, allows_xf32, 0)) {
            if (call->list_array && count < *call->list_size) {
                call->list_array[count] = (rocblas_int)index;
            }
            count++;
        }
    }
    if (!call->list_array) {
        *call->list_size = count;
    }
    return rocblas_status_success;
}

rocblas_status croc_api_gemm_solutions(const croc_call *call) {
    croc_problem problem;
    rocblas_status status = croc_check_gemm_ex(call, &problem);
    if (status == rocblas_status_success && call->list_size && !call->list_array) {
        *call->list_size = 0; /* an empty problem needs no kernel */
    }
    return status == CONTINUE ? list_solutions(call, &problem) : stop_early(call, status);
}

rocblas_status croc_api_gemm_solutions_by_type(const croc_call *call) {
    rocblas_handle handle = call->handle;
    if (!croc_is_gemm_ex_type(croc_type_of(handle, call->a.type), croc_type_of(handle, call->d.type),
                              croc_type_of(handle, call->compute_type))) {
        return rocblas_status_not_implemented;
    }
    return list_solutions(call, NULL);
}
