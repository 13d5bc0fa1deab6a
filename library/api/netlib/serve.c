/* Decides where each call runs, and gives to the system's BLAS whatever the device leaves undone. */
#include "errors.h"
#include "offload.h"
#include "settings.h"
#include "stage.h"

#include <inttypes.h>

__attribute__((constructor)) static void locate_catalog(void) {
    croc_set_way_to_libraries("../");
}

static struct {
    _Atomic uint64_t whole, tiled, on_host;
} counts;

static void forget_counts(void) {
    counts.whole = counts.tiled = counts.on_host = 0;
}

__attribute__((constructor)) static void count_each_process_apart(void) {
    pthread_atfork(NULL, NULL, forget_counts);
}

__attribute__((destructor)) static void report(void) {
    uint64_t on_device = counts.whole + counts.tiled;
    if (on_device + counts.on_host == 0 || !offload_read_settings()->reports) {
        return;
    }
    char device[2 * CROC_NAME_BYTES] = "the device";
    if (on_device) {
        snprintf(device, sizeof device, "device %d (%s)", offload_stage_device()->place.ordinal,
                 offload_stage_device()->name);
    }
    croc_fail(CROC_OK, "%" PRIu64 " calls ran on %s, %" PRIu64 " of them in tiles, and %" PRIu64 " on %s.", on_device,
              device, (uint64_t)counts.tiled, (uint64_t)counts.on_host,
              counts.on_host ? offload_host_path() : "the host");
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

/* Returns false if the call is still to be made, with the caller's memory as it was. */
static bool offload(const netlib_routine *routine, const croc_blas_call *call) {
    if (reference_changes_nothing(&routine->reference, call)) {
        return true;
    }
    offload_ending ending = offload_run(call, run_step_on_host);
    if (ending != OFFLOAD_DECLINED) {
        (*(ending == OFFLOAD_RAN_WHOLE   ? &counts.whole
           : ending == OFFLOAD_RAN_TILED ? &counts.tiled
                                         : &counts.on_host))++;
    }
    return ending != OFFLOAD_DECLINED;
}

offload_function *netlib_serve(const netlib_routine *routine, bool is_cblas, const croc_blas_call *call) {
    if (!netlib_check(routine, is_cblas, call)) {
        return NULL;
    }
    offload_symbol *symbol = is_cblas ? routine->cblas : routine->fortran;
    offload_function *function = offload_is_worthwhile(call) ? NULL : offload_host_function(symbol);
    if (!function && offload(routine, call)) {
        return NULL;
    }
    function = function ? function : offload_host_insist(symbol);
    if (offload_read_settings()->reports) {
        counts.on_host++;
    }
    return function;
}
