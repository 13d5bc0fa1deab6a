/* The ring of stages. Each has two mbarriers: `full`, which the loaders complete, and after it `empty`, which every
 * multiplying warp of the cluster completes. Position and phase carry over from item to item, so the loaders run
 * ahead into the next tile while the last one is stored. */
#include "kernel.h"

enum { EMPTY_OFFSET = 8, BARRIER_PAIR_BYTES = 16 };

void put_ring_setup(ptx_writer *w) {
    const ptx_plan *plan = w->plan;
    put(w,
        ".reg .b32 stage, phase, stage_base, full;\n"
        "mov.u32 stage, 0;\n"
        "mov.u32 phase, 0;\n"
        "{ // one thread sets up each stage's barriers\n"
        ".reg .pred has_stage;\n"
        "setp.lt.u32 has_stage, tid, %u;\n"
        "mad.lo.u32 full, tid, %d, base;\n"
        "@has_stage mbarrier.init.shared::cta.b64 [full + %u], %d;\n"
        "@has_stage mbarrier.init.shared::cta.b64 [full + %u], %u;\n"
        "}",
        plan->stages, BARRIER_PAIR_BYTES, plan->barrier_offset, plan->loader == LOADER_TMA ? 1 : 2 * WARPGROUP_THREADS,
        plan->barrier_offset + EMPTY_OFFSET, plan->math_warps * plan->cluster);
    put(w, "fence.mbarrier_init.release.cluster;");
    put(w, plan->cluster > 1 ? "barrier.cluster.arrive.relaxed.aligned;\n"
                               "barrier.cluster.wait.aligned;"
                             : "bar.sync 0;");
}

void put_acquire(ptx_writer *w, bool filling) {
    const ptx_plan *plan = w->plan;
    /* A new barrier counts as having completed the phase before its first, so the first lap of filling passes. */
    put(w,
        "mad.lo.u32 stage_base, stage, %u, base;\n"
        "mad.lo.u32 full, stage, %d, base;\n"
        "add.u32 full, full, %u;\n"
        "{\n"
        ".reg .pred ready;\n"
        ".reg .b32 parity;\n"
        "xor.b32 parity, phase, %d;\n"
        "WAIT:\n"
        "mbarrier.try_wait.parity.shared::cta.b64 ready, [full + %d], parity;\n"
        "@!ready bra WAIT;\n"
        "}",
        plan->stage_bytes, BARRIER_PAIR_BYTES, plan->barrier_offset, filling, filling ? EMPTY_OFFSET : 0);
}

void put_advance(ptx_writer *w) {
    put(w,
        "{\n"
        ".reg .pred wraps;\n"
        "add.u32 stage, stage, 1;\n"
        "setp.eq.u32 wraps, stage, %u;\n"
        "@wraps mov.u32 stage, 0;\n"
        "@wraps xor.b32 phase, phase, 1;\n"
        "}",
        w->plan->stages);
}

static void put_stage_loop(ptx_writer *w, const char *count, bool filling, ptx_part *body) {
    put(w,
        "{\n"
        ".reg .b32 steps_left;\n"
        ".reg .pred finished;\n"
        "mov.u32 steps_left, %s;\n"
        "setp.eq.u32 finished, steps_left, 0;\n"
        "@finished bra.uni STEPS_DONE;\n"
        "STEP:\n"
        ".pragma \"nounroll\";",
        count);
    put_acquire(w, filling);
    if (body) {
        body(w);
    }
    put_advance(w);
    put(w,
        "add.u32 k_at, k_at, %u;\n"
        "sub.u32 steps_left, steps_left, 1;\n"
        "setp.eq.u32 finished, steps_left, 0;\n"
        "@!finished bra.uni STEP;\n"
        "STEPS_DONE:\n"
        "}",
        w->plan->spec->tile_k);
}

void put_fill_loop(ptx_writer *w, ptx_part *body) {
    put_stage_loop(w, "steps", true, body);
}

void put_drain_loop(ptx_writer *w, ptx_part *body) {
    put_stage_loop(w, "steps", false, body);
}

void put_release(ptx_writer *w, const char *full_barrier) {
    put(w,
        "{ // lane r tells workgroup r\n"
        ".reg .pred tells;\n"
        ".reg .b32 remote;\n"
        "setp.lt.u32 tells, lane, %u;",
        w->plan->cluster);
    if (w->plan->cluster > 1) {
        put(w,
            "@tells mapa.shared::cluster.u32 remote, %s, lane;\n"
            "@tells mbarrier.arrive.shared::cluster.b64 _, [remote + %d];",
            full_barrier, EMPTY_OFFSET);
    } else {
        put(w, "@tells mbarrier.arrive.shared::cta.b64 _, [%s + %d];", full_barrier, EMPTY_OFFSET);
    }
    put(w, "}");
}

void put_release_after_loads(ptx_writer *w) {
    if (w->plan->loader == LOADER_TMA) {
        put(w,
            "// The release alone does not order these loads before the TMA's next writes, which can overtake them.\n"
            "fence.proxy.async.shared::cta;");
    }
    put(w, "bar.warp.sync 0xffffffff;");
    put_release(w, "full");
}

void put_ring_teardown(ptx_writer *w) {
    put(w,
        "{\n"
        ".reg .b32 lap, k_at;\n"
        "mov.u32 lap, %u;",
        w->plan->stages);
    put_stage_loop(w, "lap", true, NULL);
    put(w, "}");
}
