/* Runs Netlib's checks and launches on a queue. */
#include "magma_call.h"

#include "checks.h"
#include "errors.h"
#include "launch.h"
#include "level1.h"
#include "magma_auxiliary.h"
#include "queue.h"

#include <string.h>

/* netlib_check reports through these two. The second is for CBLAS, whose position counts the layout. */
void netlib_report(const netlib_call *call, int position) {
    magma_call *given = (magma_call *)call; /* whose first member it is */
    given->info = -position;
    magma_xerbla(given->name, position);
}

void netlib_report_enum(const netlib_routine *routine, int position, bool is_row_major) {
    (void)is_row_major;
    magma_xerbla(routine->name, position - 1);
}

static croc_result find_least(croc_context *context, const netlib_call *call, void *value) {
    croc_matrix x = croc_matrix_at((uintptr_t)call->arrays[NETLIB_X], call->routine->type, call->n, 1);
    x.view.at.row_stride *= call->steps[NETLIB_X];
    const croc_results results = {value, CROC_I32, sizeof(magma_int_t), .is_on_host = true};
    return croc_reduce(context, CROC_IAMIN, call->routine->type, 1, &x, &x, &results);
}

static croc_result fetch_value(croc_context *context, netlib_call *call, void *value) {
    size_t bytes = croc_types[call->routine->result_type].bytes;
    croc_scratch scratch;
    croc_result result = croc_workspace_insist(&context->queue, bytes, &scratch);
    if (result) {
        return result;
    }
    call->arrays[NETLIB_RESULT] = (void *)scratch.address;
    const croc_copy copy = {value, call->arrays[NETLIB_RESULT], .width = bytes, .height = 1};
    result = netlib_launch(context, call);
    result = result ? result : croc_queue_copy(&context->queue, &copy);
    result = result ? result : croc_queue_wait(&context->queue);
    return croc_return_after(&context->queue, &scratch, result);
}

static croc_result run(croc_context *context, netlib_call *call, void *value) {
    const netlib_routine *routine = call->routine;
    if (routine->kind == NETLIB_ROTG || routine->kind == NETLIB_ROTMG) {
        return netlib_make_rotation(context, call, true);
    }
    if (routine->traits & MAGMA_LEAST_CALL) {
        return find_least(context, call, value);
    }
    return value ? fetch_value(context, call, value) : netlib_launch(context, call);
}

int magma_serve(magma_call *given, magma_queue_t queue, void *value) {
    netlib_call *call = &given->call;
    if (!netlib_check(call) || netlib_changes_nothing(call)) {
        return given->info;
    }
    magma_visit visit;
    magma_int_t status = magma_enter(queue, &visit);
    if (status == MAGMA_SUCCESS) {
        status = magma_status_of(run(visit.context, call, value));
        magma_leave(&visit);
    }
    /* A norm of 0 would pass for convergence. These bits are NaN, or -1. */
    if (status != MAGMA_SUCCESS && value) {
        memset(value, 0xff, croc_types[call->routine->result_type].bytes);
    }
    return status;
}
