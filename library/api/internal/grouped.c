/* Grouped GEMM: a batched GEMM for each group, once all of them have passed their checks. */
#include "gemm_checks.h"

#if CROC_SONAME >= 5

typedef struct {
    const void *pointers; /* on the device, with an entry for each problem */
    rocblas_datatype type;
    const void *steps;
} grouped_operand;

/* The other arrays have an entry for each group. Their integers are rocblas_int, or int64_t in a _64 form. */
typedef struct {
    rocblas_handle handle;
    const rocblas_operation *trans_a, *trans_b;
    const void *m, *n, *k, *alpha, *beta, *sizes;
    int64_t count;
    bool is_wide;
    grouped_operand a, b, c, d;
    rocblas_datatype compute_type;
    rocblas_gemm_algo algo;
    uint32_t flags;
} grouped_call;

static int64_t entry(const grouped_call *all, const void *array, int64_t group) {
    return all->is_wide ? ((const int64_t *)array)[group] : ((const rocblas_int *)array)[group];
}

static croc_call_operand operand_of(const grouped_call *all, const grouped_operand *operand, int64_t group,
                                    int64_t first, rocblas_operation operation) {
    const void *pointers = operand->pointers ? (const void *const *)operand->pointers + first : NULL;
    return (croc_call_operand){pointers, .step = entry(all, operand->steps, group), .type = operand->type,
                               .operation = operation};
}

/* `first` counts the problems of the groups before. */
static croc_call call_of(const grouped_call *all, int64_t group, int64_t first) {
    int64_t scalar_offset = group * croc_types[croc_type_of(all->handle, all->compute_type)].bytes;
    /* NOLINTBEGIN(bugprone-invalid-enum-default-initialization): what a call lacks is 0 */
    return (croc_call){
        .handle = all->handle,
        .form = CROC_BATCHED,
        .traits = CROC_ANSWERS_QUERIES,
        .m = entry(all, all->m, group),
        .n = entry(all, all->n, group),
        .k = entry(all, all->k, group),
        .batch_count = entry(all, all->sizes, group),
        .alpha.pointer = (const char *)all->alpha + scalar_offset,
        .beta.pointer = (const char *)all->beta + scalar_offset,
        .a = operand_of(all, &all->a, group, first, all->trans_a[group]),
        .b = operand_of(all, &all->b, group, first, all->trans_b[group]),
        .c = operand_of(all, &all->c, group, first, rocblas_operation_none),
        .d = operand_of(all, &all->d, group, first, rocblas_operation_none),
        .compute_type = all->compute_type,
        .algo = all->algo,
        .flags = all->flags,
    };
    /* NOLINTEND(bugprone-invalid-enum-default-initialization) */
}

static rocblas_status check_group(const croc_call *call) {
    croc_problem problem;
    return croc_check_gemm_ex(call, &problem);
}

/* Returns rocblas_status_continue if there is work to do. */
static rocblas_status check(const grouped_call *all) {
    if (all->count <= 0) {
        return all->count ? rocblas_status_invalid_size : rocblas_status_success;
    }
    if (!all->trans_a || !all->trans_b || !all->m || !all->n || !all->k || !all->alpha || !all->beta || !all->a.steps ||
        !all->b.steps || !all->c.steps || !all->d.steps || !all->sizes) {
        return rocblas_status_invalid_pointer;
    }
    if (croc_type_of(all->handle, all->compute_type) == CROC_TYPE_COUNT) {
        return rocblas_status_invalid_value;
    }
    bool has_work = false;
    int64_t problems = 0;
    for (int64_t group = 0; group < all->count; group++) {
        const croc_call call = call_of(all, group, 0);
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
    bool has_arrays = all->a.pointers && all->b.pointers && all->c.pointers && all->d.pointers;
    return has_arrays || all->handle->is_query ? rocblas_status_continue : rocblas_status_invalid_pointer;
}

/* Through the public routine, so that each group is logged and its numbers are checked. */
static rocblas_status run_group(const croc_call *call) {
    return rocblas_gemm_batched_ex_64(call->handle, call->a.operation, call->b.operation, call->m, call->n, call->k,
                                      call->alpha.pointer, call->a.pointer, call->a.type, call->a.step, call->b.pointer,
                                      call->b.type, call->b.step, call->beta.pointer, call->c.pointer, call->c.type,
                                      call->c.step, (void *)call->d.pointer, call->d.type, call->d.step,
                                      call->batch_count, call->compute_type, call->algo, 0, call->flags);
}

static rocblas_status multiply(const grouped_call *all) {
    rocblas_handle handle = all->handle;
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    rocblas_status status = check(all);
    if (status != rocblas_status_continue) {
        return handle->is_query ? rocblas_status_size_unchanged : status;
    }
    size_t peak = handle->context.queue.peak_bytes;
    int64_t first = 0;
    for (int64_t group = 0; group < all->count; group++) {
        const croc_call call = call_of(all, group, first);
        status = run_group(&call);
        if (status && !handle->is_query) {
            return status;
        }
        first += call.batch_count;
    }
    return croc_status_after(handle, CROC_OK, peak);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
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
/* NOLINTEND(bugprone-macro-parentheses) */

/* The members that those parameters fill. */
#define GROUPS                                                                                                         \
    handle, transa_array, transb_array, m_array, n_array, k_array, alpha_array, beta_array, group_size, group_count,   \
        .is_wide = sizeof group_count == sizeof(int64_t)
#define IN_PLACE(type)                                                                                                 \
    GROUPS, {Aarray, type, lda_array}, {Barray, type, ldb_array}, {Carray, type, ldc_array},                           \
        {Carray, type, ldc_array}, type
#define MIXED                                                                                                          \
    GROUPS, {Aarray, a_type, lda_array}, {Barray, b_type, ldb_array}, {Carray, c_type, ldc_array},                     \
        {Darray, d_type, ldd_array}, compute_type, algo, flags

rocblas_status rocblas_sgemm_grouped_batched(GROUPED_PARAMETERS(float, rocblas_int)) {
    return multiply(&(grouped_call){IN_PLACE(rocblas_datatype_f32_r)});
}

rocblas_status rocblas_dgemm_grouped_batched(GROUPED_PARAMETERS(double, rocblas_int)) {
    return multiply(&(grouped_call){IN_PLACE(rocblas_datatype_f64_r)});
}

rocblas_status rocblas_gemm_grouped_batched_ex(GROUPED_EX_PARAMETERS(rocblas_int)) {
    return multiply(&(grouped_call){MIXED});
}

rocblas_status rocblas_sgemm_grouped_batched_64(GROUPED_PARAMETERS(float, int64_t)) {
    return multiply(&(grouped_call){IN_PLACE(rocblas_datatype_f32_r)});
}

rocblas_status rocblas_dgemm_grouped_batched_64(GROUPED_PARAMETERS(double, int64_t)) {
    return multiply(&(grouped_call){IN_PLACE(rocblas_datatype_f64_r)});
}

rocblas_status rocblas_gemm_grouped_batched_ex_64(GROUPED_EX_PARAMETERS(int64_t)) {
    return multiply(&(grouped_call){MIXED});
}

#endif
