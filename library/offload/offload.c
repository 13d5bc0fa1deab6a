#include "offload.h"

#include "pipeline.h"
#include "settings.h"
#include "whole.h"
#include "worker.h"

enum { MOST_WHOLE_BYTES = 1 << 20 }; /* of a Level 3 call: below this, there is nothing to gain by overlapping copies */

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
bool offload_is_worthwhile(const croc_blas_call *call) {
    return is_worth_copying(call, offload_read_settings()) && fegetround() == FE_TONEAREST;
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
    if (!croc_device_sums(stage->device, call->compute) || !croc_device_sums(stage->device, call->result.type)) {
        offload_stage_yield(stage, CROC_OK);
        return outcome;
    }
    croc_result result = needs_tiles(call, offload_read_settings()) ? offload_run_tiled(stage, call, &outcome.progress)
                                                                    : offload_run_whole(stage, call);
    offload_stage_yield(stage, result);
    outcome.is_done = !result;
    return outcome;
}

offload_ending offload_run(const croc_blas_call *call, offload_step_visitor *on_host) {
    if (!offload_stage_is_open()) {
        return OFFLOAD_DECLINED;
    }
    croc_blas_call by_columns = *call;
    croc_blas_make_column_major(&by_columns);
    const offload_outcome outcome = offload_delegate(run_on_device, &by_columns);
    const offload_progress *progress = &outcome.progress;
    if (outcome.is_done) {
        return progress->finished ? OFFLOAD_RAN_TILED : OFFLOAD_RAN_WHOLE;
    }
    if (!progress->finished) {
        return OFFLOAD_DECLINED;
    }
    for (int64_t tile = progress->finished; tile < progress->tiling.rows * progress->tiling.columns; tile++) {
        offload_visit_steps(&progress->tiling, tile, on_host, NULL);
    }
    return OFFLOAD_FINISHED_ON_HOST;
}
