/* Grouped GEMM. No group runs until all have passed their checks. */
#include "gemm_checks.h"
#include "grouped_gemm.h"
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

static const void *scalar_of(const croc_grouped_call *all, const void *array, int64_t group) {
    return (const char *)array + group * croc_types[croc_type_of(all->handle, all->compute_type)].bytes;
}

/* `first` counts the problems of the groups before. */
static croc_call call_of(const croc_grouped_call *all, int64_t group, int64_t first) {
    /* NOLINTBEGIN(bugprone-invalid-enum-default-initialization): what a call lacks is 0 */
    return (croc_call){
        .handle = all->handle,
        .form = CROC_BATCHED,
        .traits = CROC_ANSWERS_QUERIES,
        .m = entry(all, all->m, group),
        .n = entry(all, all->n, group),
        .k = entry(all, all->k, group),
        .batch_count = entry(all, all->sizes, group),
        .alpha.pointer = scalar_of(all, all->alpha, group),
        .beta.pointer = scalar_of(all, all->beta, group),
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

/* What a core gets from croc_dispatch is the start of this. */
typedef struct {
    croc_call call;
    croc_group_list *list;
} listed_call;

/* Any group that has work gives the list its model. */
static rocblas_status check_group(const croc_call *call) {
    return croc_check_gemm_ex(call, &((const listed_call *)call)->list->model);
}

/* Returns rocblas_status_continue if there is work to do. */
static rocblas_status check(const croc_grouped_call *all, croc_group_list *list) {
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
        const listed_call one = {call_of(all, group, 0), list};
        int64_t batches = one.call.batch_count;
        if (batches < 0 || batches > INT64_MAX / (int64_t)sizeof(void *) - problems) {
            return rocblas_status_invalid_size;
        }
        problems += batches;
        rocblas_status status = croc_dispatch(check_group, &one.call);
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

static void read_group(const croc_group_list *list, int64_t index, croc_gemm_group *group) {
    const croc_grouped_call *all = list->source;
    const void *const sizes[CROC_SIZE_COUNT] = {all->m, all->n, all->k, all->a.lds, all->b.lds, all->c.lds, all->d.lds};
    for (size_t i = 0; i < CROC_SIZE_COUNT; i++) {
        group->sizes[i] = entry(all, sizes[i], index);
    }
    group->batches = entry(all, all->sizes, index);
    group->operations[0] = (croc_operation)all->a.operations[index];
    group->operations[1] = (croc_operation)all->b.operations[index];
    croc_type type = croc_type_of(all->handle, all->compute_type);
    croc_type compute = croc_types[type].accumulator;
    const void *alpha = group->sizes[CROC_SIZE_K] ? scalar_of(all, all->alpha, index) : NULL;
    group->alpha = croc_scalar_value(all->handle, alpha, type, compute);
    group->beta = croc_scalar_value(all->handle, scalar_of(all, all->beta, index), type, compute);
}

static rocblas_status run_list(const croc_call *call) {
    return croc_status_of(croc_grouped_gemm_run(&call->handle->context, ((const listed_call *)call)->list));
}

/* Logs, numerical checks and choices of a kernel are those of a batched GEMM. */
static bool needs_own_calls(const croc_grouped_call *all) {
    rocblas_handle handle = all->handle;
    return handle->layers || handle->check_numerics || handle->fitness || handle->pinned.kernel ||
           handle->pinned.splits || (all->flags & rocblas_gemm_flags_check_solution_index);
}

static rocblas_status run_own_calls(const croc_grouped_call *all) {
    rocblas_status status = rocblas_status_success;
    for (int64_t group = 0, first = 0; group < all->count && (!status || all->handle->is_query); group++) {
        const croc_call call = call_of(all, group, first);
        status = rocblas_gemm_batched_ex_64(call.handle, call.a.operation, call.b.operation, call.m, call.n, call.k,
                                            call.alpha.pointer, call.a.pointer, call.a.type, call.a.ld, call.b.pointer,
                                            call.b.type, call.b.ld, call.beta.pointer, call.c.pointer, call.c.type,
                                            call.c.ld, (void *)call.d.pointer, call.d.type, call.d.ld, call.batch_count,
                                            call.compute_type, call.algo, 0, call.flags);
        first += call.batch_count;
    }
    return status;
}

rocblas_status croc_grouped_gemm(const croc_grouped_call *all) {
    rocblas_handle handle = all->handle;
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    croc_group_list list = {all->count, read_group, .source = all};
    rocblas_status status = check(all, &list);
    if (status != rocblas_status_continue) {
        return handle->is_query ? rocblas_status_size_unchanged : status;
    }
    list.model.c.at.base = (uintptr_t)all->c.pointers; /* which the model has dropped if its beta is 0 */
    const listed_call whole = {call_of(all, 0, 0), &list};
    size_t peak = handle->context.queue.peak_bytes;
    status = needs_own_calls(all) ? run_own_calls(all) : croc_dispatch(run_list, &whole.call);
    return status && !handle->is_query ? status : croc_status_after(handle, CROC_OK, peak);
}

#endif
