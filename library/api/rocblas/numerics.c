#include "numerics.h"

#include "operands.h"
#include "scan.h"
#include "structure.h"

#include <stdio.h>

enum { SLOT_COUNT = CROC_RESULT }; /* a slot is a croc_role */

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
static size_t slot_of(const croc_census *census, const void *pointer, croc_role role) {
    size_t chosen = SLOT_COUNT;
    for (size_t slot = 0; slot < SLOT_COUNT && pointer; slot++) {
        if (pointer == operand_in(census->call, slot)->pointer && (chosen == SLOT_COUNT || slot == role)) {
            chosen = slot;
        }
    }
    return chosen;
}

/* Of a rotation's five parameters, rocBLAS checks the first in rotmg, and none in rotm. */
void croc_census_take(croc_census *census, const croc_blas_call *blas) {
    for (croc_role role = CROC_A; role < CROC_RESULT; role++) {
        croc_structure structure = croc_blas_shape_of(blas, role).structure;
        size_t slot = structure ? slot_of(census, blas->operands[role].pointer, role) : SLOT_COUNT;
        if (slot < SLOT_COUNT) {
            croc_matrix *matrix = &census->operands[slot];
            *matrix = croc_blas_stored(blas, role);
            if (structure == CROC_NUMBERS) {
                matrix->rows = blas->traits & CROC_TAKES_NUMBERS ? 1 : 0;
            }
            census->is_used[slot] = matrix->rows > 0 && matrix->columns > 0 && croc_is_scannable(matrix->view.type);
        }
    }
}

void croc_census_forget(croc_census *census) {
    *census = (croc_census){.call = census->call};
}

/* What an operand is multiplied by as it is read: 0 for one that is only written, and 1 for one that is always read.
 * In every prototype, beta comes just before what it scales. */
static croc_value scale_of(const croc_entry *entry, const croc_parameter *parameter, size_t slot) {
    const croc_call *call = entry->call;
    unsigned traits = entry->family->traits;
    const croc_call_scalar *scalar = NULL;
    if (parameter[-1].offset == offsetof(croc_call, beta)) {
        scalar = &call->beta;
    } else if (parameter->is_written && (slot == CROC_C || slot == CROC_D || (traits & CROC_OVERWRITES_Y))) {
        return (croc_value){.type = CROC_F32};
    } else if (!parameter->is_written || slot == CROC_B) {
        scalar = &call->alpha;
    }
    if (!scalar || !scalar->pointer || (traits & CROC_ROTATES)) {
        return croc_value_one(CROC_F32);
    }
    const croc_call_scalar typed = {scalar->pointer, scalar->stride, croc_scalar_datatype(call, scalar)};
    return croc_value_of(call, &typed, croc_types[croc_type_of(call->handle, typed.type)].accumulator);
}

/* The line is rocBLAS's. Returns whether the operand is abnormal. */
static bool report(const croc_entry *entry, bool is_input, uint32_t found) {
    uint32_t mode = entry->call->handle->check_numerics;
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
    const croc_call *call = entry->call;
    rocblas_handle handle = call->handle;
    size_t slot = 0;
    while (slot < SLOT_COUNT && (const void *)operand_in(call, slot) != croc_member_of(call, parameter)) {
        slot++;
    }
    if (slot == SLOT_COUNT || !census->is_used[slot]) {
        return rocblas_status_success;
    }
    const croc_matrix *matrix = &census->operands[slot];
    croc_value scale = is_input ? scale_of(entry, parameter, slot) : croc_value_one(CROC_F32);
    if (croc_value_is_zero(&scale, scale.type)) {
        return rocblas_status_success;
    }
    uint32_t found = 0;
    croc_result result = CROC_OK;
    if ((entry->family->traits & CROC_TAKES_NUMBERS) && handle->pointer_mode != rocblas_pointer_mode_device) {
        found = croc_scan_host(call->batch_count, &matrix->view);
    } else {
        result = croc_scan(&handle->context, call->batch_count, scale, matrix, &found);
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
    const croc_call *call = entry->call;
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

    status = status ? status : check_operands(entry, &census, true);
    status = status ? status : croc_dispatch(core, call);
    return status ? status : check_operands(entry, &census, false);
}
