/* The pipeline's stages. Each has two mbarriers: `full`, which the producer completes, and after it `empty`, which
 * every consumer warp of the cluster completes. Stage and phase carry over from item to item, so the producer runs
 * ahead into the next tile while the last one is stored. */
#include "kernel.h"

enum { EMPTY_OFFSET = 8, BARRIER_PAIR_BYTES = 16 };

void ptx_pipeline_setup(ptx_writer *w) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    w->pipeline.stage = declare(c, PTX_B32, "stage");
    w->pipeline.phase = declare(c, PTX_B32, "phase");
    w->pipeline.stage_base = declare(c, PTX_B32, "stage_base");
    const ptx_value full = w->pipeline.full = declare(c, PTX_B32, "full");
    OP(c, "mov.u32", w->pipeline.stage, imm(0));
    OP(c, "mov.u32", w->pipeline.phase, imm(0));

    uint32_t mapped_arrivals = ptx_is_scaled(plan) ? 1 + SCALE_THREADS : 1;
    begin_block(c, "one thread sets up each stage's barriers");
    const ptx_value has_stage = declare(c, PTX_PRED, "has_stage");
    OP(c, "setp.lt.u32", has_stage, w->tid, imm(plan->stages));
    OP(c, "mad.lo.u32", full, w->tid, imm(BARRIER_PAIR_BYTES), w->shared);
    OP_IF(c, has_stage, "mbarrier.init.shared::cta.b64", at(full, plan->barrier_offset),
          imm(plan->loader == LOADER_TMA ? mapped_arrivals : 2 * WARPGROUP_THREADS));
    OP_IF(c, has_stage, "mbarrier.init.shared::cta.b64", at(full, plan->barrier_offset + EMPTY_OFFSET),
          imm((int64_t)plan->consumer_warps * plan->cluster));
    end_block(c);

    OP(c, "fence.mbarrier_init.release.cluster", NOTHING);
    if (plan->cluster > 1) {
        OP(c, "barrier.cluster.arrive.relaxed.aligned", NOTHING);
        OP(c, "barrier.cluster.wait.aligned", NOTHING);
    } else {
        OP(c, "bar.sync", imm(0));
    }
}

void ptx_acquire(const ptx_writer *w, ptx_role role) {
    ptx_code *c = w->code;
    const ptx_value full = w->pipeline.full;
    OP(c, "mad.lo.u32", w->pipeline.stage_base, w->pipeline.stage, imm(w->plan->stage_bytes), w->shared);
    OP(c, "mad.lo.u32", full, w->pipeline.stage, imm(BARRIER_PAIR_BYTES), w->shared);
    OP(c, "add.u32", full, full, imm(w->plan->barrier_offset));
    begin_block(c, NULL);
    const ptx_value ready = declare(c, PTX_PRED, "ready");
    const ptx_value parity = declare(c, PTX_B32, "parity");
    const ptx_value wait = declare_label(c, "WAIT");
    /* A new barrier counts as having completed the phase before its first, so the producer's first pass does not wait.
     */
    OP(c, "xor.b32", parity, w->pipeline.phase, imm(role == PRODUCER));
    place(c, wait);
    OP(c, "mbarrier.try_wait.parity.shared::cta.b64", ready, at(full, role == PRODUCER ? EMPTY_OFFSET : 0), parity);
    OP_IF(c, unless(ready), "bra", wait);
    end_block(c);
}

void ptx_advance(const ptx_writer *w) {
    ptx_code *c = w->code;
    const ptx_value stage = w->pipeline.stage;
    begin_block(c, NULL);
    const ptx_value wraps = declare(c, PTX_PRED, "wraps");
    OP(c, "add.u32", stage, stage, imm(1));
    OP(c, "setp.eq.u32", wraps, stage, imm(w->plan->stages));
    OP_IF(c, wraps, "mov.u32", stage, imm(0));
    OP_IF(c, wraps, "xor.b32", w->pipeline.phase, w->pipeline.phase, imm(1));
    end_block(c);
}

ptx_step_loop begin_steps(const ptx_writer *w, ptx_role role) {
    ptx_code *c = w->code;
    begin_block(c, NULL);
    ptx_step_loop loop = {.end = declare_label(c, "STEPS_DONE")};
    loop.steps_left = declare(c, PTX_B32, "steps_left");
    loop.finished = declare(c, PTX_PRED, "finished");
    OP(c, "mov.u32", loop.steps_left, w->item.steps);
    OP(c, "setp.eq.u32", loop.finished, loop.steps_left, imm(0));
    OP_IF(c, loop.finished, "bra.uni", loop.end);
    loop.start = begin_loop(c, "STEP");
    ptx_acquire(w, role);
    return loop;
}

void end_steps(const ptx_writer *w, const ptx_step_loop *loop) {
    ptx_code *c = w->code;
    ptx_advance(w);
    OP(c, "add.u32", w->item.k_offset, w->item.k_offset, imm(w->plan->spec.tile_k));
    OP(c, "sub.u32", loop->steps_left, loop->steps_left, imm(1));
    OP(c, "setp.eq.u32", loop->finished, loop->steps_left, imm(0));
    OP_IF(c, unless(loop->finished), "bra.uni", loop->start);
    place(c, loop->end);
    end_block(c);
}

void ptx_release(const ptx_writer *w, ptx_value full) {
    ptx_code *c = w->code;
    begin_block(c, "lane r tells workgroup r");
    const ptx_value tells = declare(c, PTX_PRED, "tells");
    OP(c, "setp.lt.u32", tells, w->lane, imm(w->plan->cluster));
    if (w->plan->cluster > 1) {
        const ptx_value remote = declare(c, PTX_B32, "remote");
        OP_IF(c, tells, "mapa.shared::cluster.u32", remote, full, w->lane);
        OP_IF(c, tells, "mbarrier.arrive.shared::cluster.b64", literal("_"), at(remote, EMPTY_OFFSET));
    } else {
        OP_IF(c, tells, "mbarrier.arrive.shared::cta.b64", literal("_"), at(full, EMPTY_OFFSET));
    }
    end_block(c);
}

void ptx_release_after_loads(const ptx_writer *w) {
    ptx_code *c = w->code;
    if (w->plan->loader == LOADER_TMA) {
        line(c,
             "// The release alone does not order these loads before the TMA's next writes, which can overtake them.");
        OP(c, "fence.proxy.async.shared::cta", NOTHING);
    }
    OP(c, "bar.warp.sync", imm(ALL_LANES));
    ptx_release(w, w->pipeline.full);
}

void ptx_producer_tail(const ptx_writer *w) {
    ptx_code *c = w->code;
    ptx_writer tail = *w;
    begin_block(c, "an empty item of one lap");
    tail.item.steps = declare(c, PTX_B32, "lap");
    tail.item.k_offset = declare(c, PTX_B32, "k_at");
    OP(c, "mov.u32", tail.item.steps, imm(w->plan->stages));
    const ptx_step_loop loop = begin_steps(&tail, PRODUCER);
    end_steps(&tail, &loop);
    end_block(c);
}
