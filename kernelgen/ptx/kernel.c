/* A kernel's outline: declaration, prologue, and the two roles. */
#include "kernel.h"

static const ptx_multiplier *const multipliers[] = {
    [MATH_WGMMA] = &wgmma_multiplier, [MATH_MMA] = &mma_multiplier, [MATH_DIRECT] = &direct_multiplier};

static void put_declaration(ptx_writer *w) {
    const ptx_plan *plan = w->plan;
    put(w,
        "\n"
        "// %u stages of %u bytes; %u multiplying warps with %u accumulators a thread.\n"
        ".visible .entry %s(.param .align 64 .b8 args[%zu])\n"
        ".maxntid %u, 1, 1\n"
        ".minnctapersm %u",
        plan->stages, plan->stage_bytes, plan->math_warps, plan->accumulators, plan->spec->name,
        plan->loader == LOADER_TMA ? sizeof(croc_gemm_mapped_args) : sizeof(croc_gemm_args), plan->threads,
        plan->resident);
    if (plan->cluster > 1) {
        put(w,
            ".explicitcluster\n"
            ".reqnctapercluster %u, 1, 1",
            plan->cluster);
    }
}

static void put_prologue(ptx_writer *w) {
    put(w,
        ".reg .b32 tid, lane, warp, rank, base, flags, m, n, k;\n"
        ".reg .b64 arguments;\n"
        "mov.u32 tid, %%tid.x;\n"
        "and.b32 lane, tid, 31;\n"
        "shr.u32 warp, tid, 5;\n"
        "// The shuffle tells ptxas that this is uniform, which keeps descriptors in uniform registers.\n"
        "shfl.sync.idx.b32 warp, warp, 0, 31, 0xffffffff;\n"
        "mov.u32 rank, %%cluster_ctarank;\n"
        "mov.u32 base, stages;\n"
        "mov.u64 arguments, args;\n"
        "cvta.param.u64 arguments, arguments;\n"
        "ld.param.u32 flags, [args + %zu];\n"
        "ld.param.u32 m, [args + %zu];\n"
        "ld.param.u32 n, [args + %zu];\n"
        "ld.param.u32 k, [args + %zu];",
        ARGUMENT(flags), ARGUMENT(m), ARGUMENT(n), ARGUMENT(k));
    if (w->plan->loader == LOADER_TMA) {
        put_map_prefetch(w);
    }
    if (w->plan->stages) {
        put_ring_setup(w);
    }
    put(w, "// The launch may overlap the stream's last kernel up to here, and the next one's from here on.\n"
           "griddepcontrol.wait;\n"
           "griddepcontrol.launch_dependents;");
    put(w, "{");
    put_scalar(w, "alpha", ARGUMENT(alpha), CROC_GEMM_ALPHA_IS_ADDRESS);
    put(w, "@alpha_is_zero mov.u32 k, 0;\n"
           "// Likewise uniform, though it may come from memory.\n"
           "shfl.sync.idx.b32 k, k, 0, 31, 0xffffffff;\n"
           "}");
}

static void put_tile(ptx_writer *w) {
    const ptx_plan *plan = w->plan;
    const ptx_number *accumulator = plan->atom->accumulator;
    put(w, ".reg .%s acc<%u>;", accumulator->name, plan->parts * plan->accumulators);
    for (uint32_t i = 0; i < plan->parts * plan->accumulators; i++) {
        put(w, "mov.%s acc%u, %s;", accumulator->name, i, accumulator->zero);
    }
    multipliers[plan->atom->math]->multiply(w);
    put_epilogue(w);
}

static void put_multiplying_role(ptx_writer *w) {
    const ptx_plan *plan = w->plan;
    put(w,
        ".reg .b32 team_row, team_column, lane_row, lane_column;\n"
        "rem.u32 team_row, warp, %u;\n"
        "div.u32 team_row, team_row, %u;\n"
        "mul.lo.u32 team_row, team_row, %u;\n"
        "div.u32 team_column, warp, %u;\n"
        "mul.lo.u32 team_column, team_column, %u;",
        plan->spec->waves_m, plan->team_warps, plan->team_m, plan->spec->waves_m, plan->team_n);
    multipliers[plan->atom->math]->setup(w);
    put_store_setup(w);
    put_item_loop(w, put_tile);
    put_store_teardown(w);
}

static void put_role(ptx_writer *w, const char *name, const char *resize, uint32_t register_count, ptx_part *role) {
    put(w, "{ // %s", name);
    if (register_count) {
        put(w, "setmaxnreg.%s.sync.aligned.u32 %u;", resize, register_count);
    }
    role(w);
    put(w, "ret;\n"
           "}");
}

void put_kernel(ptx_writer *w) {
    const ptx_plan *plan = w->plan;
    put_declaration(w);
    put(w, "{");
    put_prologue(w);
    if (plan->stages) {
        put(w,
            ".reg .pred multiplies;\n"
            "setp.lt.u32 multiplies, warp, %u;\n"
            "@multiplies bra.uni MULTIPLY;",
            plan->math_warps);
        put_role(w, "the loading warpgroup", "dec", plan->loader_registers,
                 plan->loader == LOADER_TMA ? put_tma_loader : put_copy_loader);
        put(w, "MULTIPLY:");
    }
    put_role(w, "the multiplying warps", "inc", plan->math_registers, put_multiplying_role);
    put(w, "}");
}
