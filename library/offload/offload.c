#include "offload.h"

#include "host_step.h"
#include "pipeline.h"
#include "settings.h"
#include "whole.h"
#include "worker.h"

#include <inttypes.h>

enum { MOST_WHOLE_BYTES = 1 << 20 }; /* of a Level 3 call: below this, there is nothing to gain by overlapping copies */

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

/* Levels 1 and 2 use each element a few times at most, so the host is done before the device would have it. */
static bool is_worth_copying(const croc_blas_call *call, const offload_settings *settings) {
    if (settings->min_flops == 0 || call->routine < CROC_BLAS_LEVEL_3) {
        return settings->min_flops == 0;
    }
    int64_t m = call->uplo && !call->side ? call->n : call->m;
    int64_t k = call->side == CROC_SIDE_LEFT ? m : call->side ? call->n : call->k;
    bool is_halved = call->uplo && call->routine != CROC_BLAS_SYMM && call->routine != CROC_BLAS_SYR2K;
    double flops_a_term = (is_halved ? 1 : 2) * (croc_types[call->compute].is_complex ? 4 : 1);
    return m >= settings->min_extent && call->n >= settings->min_extent && k >= settings->min_extent &&
           flops_a_term * (double)m * (double)call->n * (double)k >= settings->min_flops && croc_blas_multiplies(call);
}

/* The device rounds only to nearest, which would spoil the bounds of interval arithmetic. */
offload_function *offload_prefer_host(const croc_blas_call *call, offload_symbol *symbol) {
    const offload_settings *settings = offload_read_settings();
    if (is_worth_copying(call, settings) && fegetround() == FE_TONEAREST) {
        return NULL;
    }
    offload_function *function = offload_host_function(symbol);
    if (function && settings->reports) {
        counts.on_host++;
    } else if (call->routine < CROC_BLAS_LEVEL_3 && settings->min_flops != 0) {
        symbol->shortcut = function;
    }
    return function;
}

offload_function *offload_fall_back(offload_symbol *symbol) {
    offload_function *function = offload_host_insist(symbol);
    counts.on_host++;
    return function;
}

static bool needs_tiles(const croc_blas_call *call, const offload_settings *settings) {
    if (call->routine < CROC_BLAS_LEVEL_3) {
        return false;
    }
    size_t bytes = offload_whole_bytes(call);
    int tile = settings->tile;
    return bytes > MOST_WHOLE_BYTES || bytes > settings->memory_bytes ||
           (tile && (call->m > tile || call->n > tile || call->k > tile));
}

static offload_outcome run_on_device(const croc_blas_call *call) {
    offload_outcome outcome = {false};
    offload_stage *stage = offload_stage_hold();
    if (!stage) {
        return outcome;
    }
    if (!croc_device_can_accumulate(stage->device, call->compute) ||
        !croc_device_can_accumulate(stage->device, call->result.type)) {
        offload_stage_yield(stage, CROC_OK);
        return outcome;
    }
    croc_result result = needs_tiles(call, offload_read_settings()) ? offload_run_tiled(stage, call, &outcome.progress)
                                                                    : offload_run_whole(stage, call);
    offload_stage_yield(stage, result);
    outcome.is_done = !result;
    return outcome;
}

bool offload_run(const croc_blas_call *call, offload_step_visitor *on_host) {
    if (!offload_stage_is_open()) {
        return false;
    }
    croc_blas_call by_columns = *call;
    croc_blas_make_column_major(&by_columns);
    const offload_outcome outcome = offload_delegate(run_on_device, &by_columns);
    const offload_progress *progress = &outcome.progress;
    if (outcome.is_done) {
        ++*(progress->finished ? &counts.tiled : &counts.whole);
        return true;
    }
    if (!progress->finished) {
        return false;
    }
    for (int64_t tile = progress->finished; tile < progress->tiling.rows * progress->tiling.columns; tile++) {
        offload_visit_steps(&progress->tiling, tile, offload_run_step_on_host, (void *)&on_host);
    }
    counts.on_host++;
    return true;
}
