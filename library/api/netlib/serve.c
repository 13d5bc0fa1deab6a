/* Decides where each call runs, and gives to the system's BLAS whatever the device leaves undone. */
#include "checks.h"
#include "host.h"
#include "operands.h"
#include "pipeline.h"
#include "settings.h"
#include "whole.h"
#include "worker.h"

#include <inttypes.h>

enum { MOST_WHOLE_BYTES = 1 << 20 }; /* of a Level 3 call: below this, there is nothing to gain by overlapping copies */

__attribute__((constructor)) static void locate_catalog(void) {
    croc_set_way_to_libraries("../");
}

const netlib_call netlib_blank_call;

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
              counts.on_host ? netlib_host_path() : "the host");
}

/* Levels 1 and 2 use each element a few times at most, so the host is done before the device would have it. */
static bool is_worth_copying(const netlib_call *call, const offload_settings *settings) {
    const netlib_routine *routine = call->routine;
    if (settings->min_flops == 0 || routine->kind < NETLIB_LEVEL_3) {
        return settings->min_flops == 0;
    }
    int m = routine->checked >> NETLIB_M & 1 ? call->m : call->n;
    int k = call->side == 'L' ? m : call->side ? call->n : call->k;
    bool is_halved = call->uplo && routine->kind != NETLIB_SYMM && routine->kind != NETLIB_SYR2K;
    double flops_a_term = (is_halved ? 1 : 2) * (croc_types[routine->type].is_complex ? 4 : 1);
    return m >= settings->min_extent && call->n >= settings->min_extent && k >= settings->min_extent &&
           flops_a_term * m * call->n * k >= settings->min_flops && netlib_multiplies(call);
}

static bool needs_tiles(const netlib_call *call, const offload_settings *settings) {
    if (call->routine->kind < NETLIB_LEVEL_3) {
        return false;
    }
    size_t bytes = offload_whole_bytes(call);
    int tile = settings->tile;
    return bytes > MOST_WHOLE_BYTES || bytes > settings->memory_bytes ||
           (tile && (call->m > tile || call->n > tile || call->k > tile));
}

static croc_result run_step_on_host(const netlib_call *step, void *state) {
    (void)state;
    step->routine->forward(step, netlib_host_insist(step->routine->fortran));
    return CROC_OK;
}

static offload_outcome run_on_device(const netlib_call *call) {
    offload_outcome outcome = {false};
    offload_stage *stage = offload_stage_hold();
    if (!stage) {
        return outcome;
    }
    if (!croc_device_sums(stage->device, call->routine->type) ||
        !croc_device_sums(stage->device, call->routine->result_type)) {
        offload_stage_yield(stage, CROC_OK);
        return outcome;
    }
    bool is_tiled = needs_tiles(call, offload_read_settings());
    croc_result result = is_tiled ? offload_run_tiled(stage, call, &outcome.progress) : offload_run_whole(stage, call);
    offload_stage_yield(stage, result);
    outcome.is_done = !result;
    *(is_tiled ? &counts.tiled : &counts.whole) += outcome.is_done;
    return outcome;
}

/* Returns false if the call is still to be made, with the caller's memory as it was. */
static bool offload(const netlib_call *call) {
    if (netlib_changes_nothing(call)) {
        return true;
    }
    if (!offload_stage_is_open()) {
        return false;
    }
    const offload_outcome outcome = offload_delegate(run_on_device, call);
    const offload_progress *progress = &outcome.progress;
    if (outcome.is_done || !progress->finished) {
        return outcome.is_done;
    }
    for (int64_t tile = progress->finished; tile < progress->tiling.rows * progress->tiling.columns; tile++) {
        offload_visit_steps(&progress->tiling, tile, run_step_on_host, NULL);
    }
    counts.on_host++;
    return true;
}

netlib_function *netlib_serve(netlib_call *call) {
    if (!netlib_check(call)) {
        return NULL;
    }
    const offload_settings *settings = offload_read_settings();
    netlib_symbol *symbol = call->is_cblas ? call->routine->cblas : call->routine->fortran;
    /* The device rounds only to nearest, which would spoil the bounds of interval arithmetic. */
    bool suits_device = is_worth_copying(call, settings) && fegetround() == FE_TONEAREST;
    netlib_function *function = suits_device ? NULL : netlib_host_function(symbol);
    if (!function && offload(call)) {
        return NULL;
    }
    function = function ? function : netlib_host_insist(symbol);
    if (settings->reports) {
        counts.on_host++;
    }
    return function;
}
