/* Decides where each call runs, and gives to the system's BLAS whatever the device leaves undone. */
#include "call.h"
#include "offload.h"

__attribute__((constructor)) static void locate_catalog(void) {
    croc_set_way_to_libraries("../");
}

static croc_result run_step_on_host(const croc_blas_call *step, void *state) {
    (void)state;
    const netlib_routine *const *routine = netlib_routines;
    while ((*routine)->reference.routine != step->routine || (*routine)->reference.traits != step->traits ||
           (*routine)->reference.type != step->compute) {
        routine++;
    }
    (*routine)->forward(step, offload_host_insist((*routine)->fortran));
    return CROC_OK;
}

offload_function *netlib_serve(const netlib_routine *routine, bool is_cblas, const croc_blas_call *call) {
    if (!netlib_check(routine, is_cblas, call)) {
        return NULL;
    }
    offload_symbol *symbol = is_cblas ? routine->cblas : routine->fortran;
    offload_function *function = offload_prefer_host(call, symbol);
    if (function || reference_changes_nothing(&routine->reference, call) || offload_run(call, run_step_on_host)) {
        return function;
    }
    return offload_fall_back(symbol);
}
