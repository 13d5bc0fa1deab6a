#include "numerics.h"

#include "operands.h"
#include "scan.h"

#include <stdio.h>

enum { SLOT_A, SLOT_B, SLOT_C, SLOT_D, SLOT_X, SLOT_Y, SLOT_COUNT };

struct croc_census {
    const croc_call *call;
    croc_matrix operands[SLOT_COUNT];
    bool is_used[SLOT_COUNT];
};

static const croc_call_operand *operand_in(const croc_call *call, size_t slot) {
    const croc_call_operand *const operands[SLOT_COUNT] = {&call->a, &call->b, &call->c, &call->d, &call->x, &call->y};
    return operands[slot];
}

/* A core may work on a copy of the call, and move operands about in it, so the address decides. Among operands that
 * share one, the place in the call does. */
void croc_census_add(croc_census *census, const croc_call *call, const croc_call_operand *operand,
                     const croc_matrix *stored) {
    size_t chosen = SLOT_COUNT;
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        if (operand->pointer && operand->pointer == operand_in(census->call, slot)->pointer &&
            (chosen == SLOT_COUNT || operand == operand_in(call, slot))) {
            chosen = slot;
        }
    }
    if (chosen < SLOT_COUNT) {
        census->operands[chosen] = *stored;
        census->is_used[chosen] = true;
    }
}

/* Leaves the operands that have something to check. */
static void complete(croc_census *census, unsigned habits) {
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        croc_matrix *matrix = &census->operands[slot];
        if (habits & CROC_TAKES_NUMBERS) {
            *matrix = croc_matrix_dense(matrix->view, 1, 1);
        }
        census->is_used[slot] &= matrix->rows > 0 && matrix->columns > 0 && croc_is_scannable(matrix->view.type);
    }
}

/* What an operand is multiplied by as it is read: 0 for one that is only written, and 1 for one that is always read.
 * In every prototype, beta comes just before what it scales. */
static croc_value factor_of(const croc_entry *entry, const croc_parameter *parameter, size_t slot) {
    const croc_call *call = &entry->call;
    unsigned habits = entry->family->habits;
    const croc_call_scalar *scalar = NULL;
    if (parameter[-1].offset == offsetof(croc_call, beta)) {
        scalar = &call->beta;
    } else if (parameter->is_written && (slot == SLOT_C || slot == SLOT_D || (habits & CROC_OVERWRITES_Y))) {
        return (croc_value){.type = CROC_F32};
    } else if (!parameter->is_written || slot == SLOT_B) {
        scalar = &call->alpha;
    }
    if (!scalar || !scalar->pointer || (habits & CROC_ROTATES)) {
        return croc_value_one(CROC_F32);
    }
    const croc_call_scalar typed = {scalar->pointer, scalar->stride, croc_scalar_datatype(call, scalar)};
    return croc_value_of(call, &typed, croc_types[croc_type_of(call->handle, typed.type)].sum);
}

/* The line is rocBLAS's. Returns whether the operand is abnormal. */
static bool report(const croc_entry *entry, bool is_input, uint32_t found) {
    uint32_t mode = entry->call.handle->check_numerics;
    uint32_t harmless = 1U << CROC_ZERO | (mode & rocblas_check_numerics_mode_only_nan_inf ? 1U << CROC_DENORMAL : 0);
    bool is_abnormal = found & ~harmless;
    if ((mode & rocblas_check_numerics_mode_info) || (is_abnormal && (mode & rocblas_check_numerics_mode_warn))) {
        char name[CROC_FUNCTION_NAME_BYTES];
        croc_entry_name(entry, name);
        fprintf(stderr, "Function name:\t%s :- %s :\t has_NaN %u has_zero %u has_Inf %u has_denorm %u\n", name,
                is_input ? "Input" : "Output", found >> CROC_NAN & 1, found >> CROC_ZERO & 1,
                found >> CROC_INFINITE & 1, found >> CROC_DENORMAL & 1);
    }
    return is_abnormal;
}

static rocblas_status check_operand(const croc_entry *entry, const croc_census *census, const croc_parameter *parameter,
                                    bool is_input) {
    const croc_call *call = &entry->call;
    rocblas_handle handle = call->handle;
    size_t slot = 0;
    while (slot < SLOT_COUNT && (const void *)operand_in(call, slot) != croc_member_of(call, parameter)) {
        slot++;
    }
    if (slot == SLOT_COUNT || !census->is_used[slot]) {
        return rocblas_status_success;
    }
    const croc_matrix *matrix = &census->operands[slot];
    croc_value factor = is_input ? factor_of(entry, parameter, slot) : croc_value_one(CROC_F32);
    if (croc_value_is_zero(&factor, factor.type)) {
        return rocblas_status_success;
    }
    uint32_t found = 0;
    croc_result result = CROC_OK;
    if ((entry->family->habits & CROC_TAKES_NUMBERS) && handle->pointer_mode != rocblas_pointer_mode_device) {
        found = croc_scan_host(call->batch_count, &matrix->view);
    } else {
        result = croc_scan(&handle->context, call->batch_count, factor, matrix, &found);
    }
    bool fails =
        !result && report(entry, is_input, found) && (handle->check_numerics & rocblas_check_numerics_mode_fail);
    return fails ? rocblas_status_check_numerics_fail : croc_status_of(result);
}

static rocblas_status check_operands(const croc_entry *entry, const croc_census *census, bool is_input) {
    const croc_family *family = entry->family;
    rocblas_status status = rocblas_status_success;
    for (const croc_parameter *parameter = family->parameters;
         !status && parameter < family->parameters + family->count; parameter++) {
        if (parameter->kind == CROC_OPERAND_PARAMETER && (is_input || parameter->is_written)) {
            status = check_operand(entry, census, parameter, is_input);
        }
    }
    return status;
}

rocblas_status croc_run_checked(const croc_entry *entry) {
    const croc_call *call = &entry->call;
    rocblas_handle handle = call->handle;
    croc_api_core *core = entry->family->core;
    if (call->batch_count <= 0 || (call->flags & rocblas_gemm_flags_check_solution_index) ||
        croc_queue_is_capturing(&handle->context.queue)) {
        return croc_dispatch(core, call);
    }
    croc_census census = {.call = call};
    handle->census = &census;
    handle->context.queue.is_dry = true;
    rocblas_status status = core(call);
    handle->context.queue.is_dry = false;
    handle->census = NULL;

    complete(&census, entry->family->habits);
    status = status ? status : check_operands(entry, &census, true);
    status = status ? status : croc_dispatch(core, call);
    return status ? status : check_operands(entry, &census, false);
}
