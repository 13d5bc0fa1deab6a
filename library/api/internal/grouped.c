/* Grouped GEMM: a batched GEMM for each group, once all of them have passed their checks. */
#include "gemm_checks.h"

#if CROC_SONAME >= 5

/* Host arrays with an entry for each group. The integers are rocblas_int, or int64_t in a _64 form. */
typedef struct {
    const rocblas_operation *trans_a, *trans_b;
    const void *m, *n, *k, *lda, *ldb, *ldc, *ldd, *sizes;
    int64_t count;
} group_list;

static int64_t entry(const croc_call *all, const void *array, int64_t group) {
    return all->is_wide ? ((const int64_t *)array)[group] : ((const rocblas_int *)array)[group];
}

/* `first` counts the problems of the groups before. */
static croc_call call_of(const croc_call *all, const group_list *groups, int64_t group, int64_t first) {
    croc_call call = *all;
    call.form = CROC_BATCHED;
    call.traits = CROC_ANSWERS_QUERIES;
    call.a.operation = groups->trans_a[group];
    call.b.operation = groups->trans_b[group];
    call.m = entry(all, groups->m, group);
    call.n = entry(all, groups->n, group);
    call.k = entry(all, groups->k, group);
    call.batch_count = entry(all, groups->sizes, group);

    int64_t scalar_offset = group * croc_types[croc_type_of(all->handle, all->compute_type)].bytes;
    call.alpha.pointer = (const char *)all->alpha.pointer + scalar_offset;
    call.beta.pointer = (const char *)all->beta.pointer + scalar_offset;

    croc_call_operand *const operands[] = {&call.a, &call.b, &call.c, &call.d};
    const void *const steps[] = {groups->lda, groups->ldb, groups->ldc, groups->ldd};
    for (size_t i = 0; i < sizeof operands / sizeof *operands; i++) {
        operands[i]->step = entry(all, steps[i], group);
        operands[i]->pointer = operands[i]->pointer ? (const void *const *)operands[i]->pointer + first : NULL;
    }
    return call;
}

static rocblas_status check_group(const croc_call *call) {
    croc_problem problem;
    return croc_check_gemm_ex(call, &problem);
}

/* Returns rocblas_status_continue if there is work to do. */
static rocblas_status check(const croc_call *all, const group_list *groups) {
    if (groups->count <= 0) {
        return groups->count ? rocblas_status_invalid_size : rocblas_status_success;
    }
    if (!groups->trans_a || !groups->trans_b || !groups->m || !groups->n || !groups->k || !all->alpha.pointer ||
        !all->beta.pointer || !groups->lda || !groups->ldb || !groups->ldc || !groups->ldd || !groups->sizes) {
        return rocblas_status_invalid_pointer;
    }
    if (croc_type_of(all->handle, all->compute_type) == CROC_TYPE_COUNT) {
        return rocblas_status_invalid_value;
    }
    bool has_work = false;
    int64_t problems = 0;
    for (int64_t group = 0; group < groups->count; group++) {
        const croc_call call = call_of(all, groups, group, 0);
        if (call.batch_count < 0 || call.batch_count > INT64_MAX / (int64_t)sizeof(void *) - problems) {
            return rocblas_status_invalid_size;
        }
        problems += call.batch_count;
        rocblas_status status = croc_dispatch(check_group, &call);
        if (status != rocblas_status_success && status != rocblas_status_continue) {
            return status;
        }
        has_work |= status == rocblas_status_continue;
    }
    if (!has_work) {
        return rocblas_status_success;
    }
    bool has_arrays = all->a.pointer && all->b.pointer && all->c.pointer && all->d.pointer;
    return has_arrays || all->handle->is_query ? rocblas_status_continue : rocblas_status_invalid_pointer;
}

static rocblas_status multiply(const croc_call *all, const group_list *groups) {
    rocblas_handle handle = all->handle;
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    rocblas_status status = check(all, groups);
    if (status != rocblas_status_continue) {
        return handle->is_query ? rocblas_status_size_unchanged : status;
    }
    size_t peak = handle->context.queue.peak_bytes;
    int64_t first = 0;
    for (int64_t group = 0; group < groups->count; group++) {
        const croc_call call = call_of(all, groups, group, first);
        status = croc_dispatch(croc_api_gemm_ex, &call);
        if (status && !handle->is_query) {
            return status;
        }
        first += call.batch_count;
    }
    return croc_status_after(handle, CROC_OK, peak);
}

#define GROUPED_PARAMETERS(element, integer)                                                                           \
    rocblas_handle handle, const rocblas_operation *transa_array, const rocblas_operation *transb_array,               \
        const integer *m_array, const integer *n_array, const integer *k_array, const element *alpha_array,            \
        const element *const Aarray[], const integer *lda_array, const element *const Barray[],                        \
        const integer *ldb_array, const element *beta_array, element *const Carray[], const integer *ldc_array,        \
        integer group_count, const integer *group_size
#define GROUPED_EX_PARAMETERS(integer)                                                                                 \
    rocblas_handle handle, const rocblas_operation *transa_array, const rocblas_operation *transb_array,               \
        const integer *m_array, const integer *n_array, const integer *k_array, const void *alpha_array,               \
        const void *const Aarray[], rocblas_datatype a_type, const integer *lda_array, const void *const Barray[],     \
        rocblas_datatype b_type, const integer *ldb_array, const void *beta_array, const void *const Carray[],         \
        rocblas_datatype c_type, const integer *ldc_array, void *const Darray[], rocblas_datatype d_type,              \
        const integer *ldd_array, integer group_count, const integer *group_size, rocblas_datatype compute_type,       \
        rocblas_gemm_algo algo, uint32_t flags

/* The members that those parameters fill. */
#define GROUPS(ldd)                                                                                                    \
    transa_array, transb_array, m_array, n_array, k_array, lda_array, ldb_array, ldc_array, ldd, group_size, group_count
#define OPERANDS(a_type, b_type, c_type, d_array, d_type)                                                              \
    .handle = handle, .is_wide = sizeof group_count == sizeof(int64_t), .alpha.pointer = alpha_array,                  \
    .beta.pointer = beta_array, .a = {Aarray, .type = (a_type)}, .b = {Barray, .type = (b_type)},                      \
    .c = {Carray, .type = (c_type)}, .d = {d_array, .type = (d_type)}
#define IN_PLACE(datatype) OPERANDS(datatype, datatype, datatype, Carray, datatype), .compute_type = (datatype)
#define MIXED                                                                                                          \
    OPERANDS(a_type, b_type, c_type, Darray, d_type), .compute_type = compute_type, .algo = algo, .flags = flags

rocblas_status rocblas_sgemm_grouped_batched(GROUPED_PARAMETERS(float, rocblas_int)) {
    return multiply(&(croc_call){IN_PLACE(rocblas_datatype_f32_r)}, &(group_list){GROUPS(ldc_array)});
}

rocblas_status rocblas_sgemm_grouped_batched_64(GROUPED_PARAMETERS(float, int64_t)) {
    return multiply(&(croc_call){IN_PLACE(rocblas_datatype_f32_r)}, &(group_list){GROUPS(ldc_array)});
}

rocblas_status rocblas_dgemm_grouped_batched(GROUPED_PARAMETERS(double, rocblas_int)) {
    return multiply(&(croc_call){IN_PLACE(rocblas_datatype_f64_r)}, &(group_list){GROUPS(ldc_array)});
}

rocblas_status rocblas_dgemm_grouped_batched_64(GROUPED_PARAMETERS(double, int64_t)) {
    return multiply(&(croc_call){IN_PLACE(rocblas_datatype_f64_r)}, &(group_list){GROUPS(ldc_array)});
}

rocblas_status rocblas_gemm_grouped_batched_ex(GROUPED_EX_PARAMETERS(rocblas_int)) {
    return multiply(&(croc_call){MIXED}, &(group_list){GROUPS(ldd_array)});
}

rocblas_status rocblas_gemm_grouped_batched_ex_64(GROUPED_EX_PARAMETERS(int64_t)) {
    return multiply(&(croc_call){MIXED}, &(group_list){GROUPS(ldd_array)});
}

#endif
