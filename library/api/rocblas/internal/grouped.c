/* Grouped GEMM: a batched GEMM for each group, once all of them have passed their checks. */
#include "gemm_checks.h"
#include "internal.h"

#if CROC_SONAME >= 5

static int64_t entry(const croc_grouped_call *all, const void *array, int64_t group) {
    return all->is_64 ? ((const int64_t *)array)[group] : ((const rocblas_int *)array)[group];
}

static croc_call_operand operand_of(const croc_grouped_call *all, const croc_grouped_operand *operand, int64_t group,
                                    int64_t first, rocblas_operation operation) {
    const void *pointers = operand->pointers ? (const void *const *)operand->pointers + first : NULL;
    return (croc_call_operand){pointers, .ld = entry(all, operand->lds, group), .type = operand->type,
                               .operation = operation};
}

/* `first` counts the problems of the groups before. */
static croc_call call_of(const croc_grouped_call *all, int64_t group, int64_t first) {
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
        .a = operand_of(all, &all->a, group, first, all->a.operations[group]),
        .b = operand_of(all, &all->b, group, first, all->b.operations[group]),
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
static rocblas_status check(const croc_grouped_call *all) {
    if (all->count <= 0) {
        return all->count ? rocblas_status_invalid_size : rocblas_status_success;
    }
    if (!all->a.operations || !all->b.operations || !all->m || !all->n || !all->k || !all->alpha || !all->beta ||
        !all->a.lds || !all->b.lds || !all->c.lds || !all->d.lds || !all->sizes) {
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
                                      call->alpha.pointer, call->a.pointer, call->a.type, call->a.ld, call->b.pointer,
                                      call->b.type, call->b.ld, call->beta.pointer, call->c.pointer, call->c.type,
                                      call->c.ld, (void *)call->d.pointer, call->d.type, call->d.ld, call->batch_count,
                                      call->compute_type, call->algo, 0, call->flags);
}

rocblas_status croc_grouped_gemm(const croc_grouped_call *all) {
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

#endif
