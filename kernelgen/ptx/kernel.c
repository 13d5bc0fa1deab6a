/* A kernel's outline: declaration, prologue, and warp specialization into producer and consumer warps. */
#include "kernel.h"

static const ptx_mainloop *const mainloops[] = {
    [MATH_WGMMA] = &wgmma_mainloop, [MATH_MMA] = &mma_mainloop, [MATH_DIRECT] = &direct_mainloop};

static size_t argument_bytes(const ptx_plan *plan) {
    if (plan->takes_groups || ptx_is_scaled(plan)) {
        return plan->takes_groups ? sizeof(croc_gemm_grouped_args) : sizeof(croc_gemm_scaled_args);
    }
    if (plan->loader == LOADER_TMA) {
        size_t without_d = plan->fuses ? offsetof(croc_gemm_mapped_args, d) : offsetof(croc_gemm_mapped_args, c);
        return plan->store_lines ? sizeof(croc_gemm_mapped_args) : without_d;
    }
    if (plan->quantizes) {
        return sizeof(croc_gemm_quantizing_args);
    }
    return plan->fuses ? sizeof(croc_gemm_fused_args) : sizeof(croc_gemm_args);
}

static void emit_declaration(ptx_code *c, const ptx_plan *plan) {
    line(c, "\n// %u stages of %u bytes; %u consumer warps with %u accumulators a thread.", plan->stages,
         plan->stage_bytes, plan->consumer_warps, plan->accumulators);
    line(c, ".visible .entry %s(.param .align 64 .b8 args[%zu])", plan->spec.name, argument_bytes(plan));
    line(c, ".maxntid %u, 1, 1", plan->threads);
    line(c, ".minnctapersm %u", plan->resident);
    if (plan->cluster > 1) {
        line(c, ".explicitcluster");
        line(c, ".reqnctapercluster %u, 1, 1", plan->cluster);
    }
}

static void emit_prologue(ptx_writer *w) {
    ptx_code *c = w->code;
    w->tid = declare(c, PTX_B32, "tid");
    w->lane = declare(c, PTX_B32, "lane");
    w->warp = declare(c, PTX_B32, "warp");
    w->rank = declare(c, PTX_B32, "rank");
    w->shared = declare(c, PTX_B32, "base");
    w->arguments = declare(c, PTX_B64, "arguments");
    OP(c, "mov.u32", w->tid, literal("%tid.x"));
    OP(c, "and.b32", w->lane, w->tid, imm(WARP_THREADS - 1));
    OP(c, "shr.u32", w->warp, w->tid, imm(5));
    ptx_make_uniform(w, w->warp);
    OP(c, "mov.u32", w->rank, literal("%cluster_ctarank"));
    OP(c, "mov.u32", w->shared, literal("stages"));
    OP(c, "mov.u64", w->arguments, literal("args"));
    OP(c, "cvta.param.u64", w->arguments, w->arguments);
    w->flags = ptx_argument(w, PTX_B32, "flags", ARGUMENT(flags));
    w->extents[ptx_stated_side(w->plan, ROWS)] = ptx_argument(w, PTX_B32, "m", ARGUMENT(m));
    w->extents[ptx_stated_side(w->plan, COLUMNS)] = ptx_argument(w, PTX_B32, "n", ARGUMENT(n));
    w->k = ptx_argument(w, PTX_B32, "k", ARGUMENT(k));
    if (w->plan->loader == LOADER_TMA) {
        ptx_map_prefetch(w);
    }
    if (w->plan->stages) {
        ptx_pipeline_setup(w);
    }
    line(c,
         "// Programmatic dependent launch: the stream's last kernel may run up to here, and the next from here on.");
    OP(c, "griddepcontrol.wait", NOTHING);
    OP(c, "griddepcontrol.launch_dependents", NOTHING);
    if (!w->plan->takes_groups) {
        ptx_drop_product_without_alpha(w);
    }
}

static void emit_tile(ptx_writer *w) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    const ptx_number *number = plan->atom->accumulator;
    if (plan->takes_groups) {
        ptx_group_flags(w);
    }
    ptx_fusion_prefetch(w);
    w->consumer.accumulators = declare_array(c, number->type, "acc", plan->parts * plan->accumulators);
    for (uint32_t i = 0; i < plan->parts * plan->accumulators; i++) {
        OP(c, spell(c, "mov.%s", number->name), nth(w->consumer.accumulators, i), literal(number->zero));
    }
    mainloops[plan->atom->math]->multiply(w);
    ptx_epilogue(w);
}

static void emit_consumer(ptx_writer *w) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    const ptx_value row = w->consumer.warp_tile_origin[ROWS] = declare(c, PTX_B32, "team_row");
    const ptx_value column = w->consumer.warp_tile_origin[COLUMNS] = declare(c, PTX_B32, "team_column");
    w->consumer.lane_origin[ROWS] = declare(c, PTX_B32, "lane_row");
    w->consumer.lane_origin[COLUMNS] = declare(c, PTX_B32, "lane_column");
    OP(c, "rem.u32", row, w->warp, imm(plan->spec.waves_m));
    OP(c, "div.u32", row, row, imm(plan->mma_warps));
    OP(c, "mul.lo.u32", row, row, imm(plan->warp_tile_m));
    OP(c, "div.u32", column, w->warp, imm(plan->spec.waves_m));
    OP(c, "mul.lo.u32", column, column, imm(plan->warp_tile_n));
    mainloops[plan->atom->math]->setup(w);
    if (plan->narrows) {
        w->consumer.writes_f16 = ptx_read_flag(w, "writes_f16", CROC_GEMM_F16_OUTPUT);
    }
    ptx_fusion_setup(w);
    ptx_store_setup(w);
    const ptx_item_loop items = begin_items(w);
    emit_tile(w);
    end_items(w, &items);
    ptx_store_teardown(w);
}

static void emit_role(ptx_writer *w, const char *name, const char *resize, uint32_t register_count,
                      void (*program)(ptx_writer *w)) {
    ptx_code *c = w->code;
    begin_block(c, name);
    if (register_count) {
        OP(c, spell(c, "setmaxnreg.%s.sync.aligned.u32", resize), imm(register_count));
    }
    program(w);
    OP(c, "ret", NOTHING);
    end_block(c);
}

void ptx_write_kernel(ptx_code *code, const ptx_plan *plan) {
    ptx_writer w = {.code = code, .plan = plan};
    emit_declaration(code, plan);
    begin_block(code, NULL);
    emit_prologue(&w);
    if (plan->stages) {
        const ptx_value consumes = declare(code, PTX_PRED, "consumes");
        const ptx_value consume = declare_label(code, "CONSUME");
        OP(code, "setp.lt.u32", consumes, w.warp, imm(plan->consumer_warps));
        OP_IF(code, consumes, "bra.uni", consume);
        emit_role(&w, "the producer warpgroup", "dec", plan->producer_registers,
                  plan->loader == LOADER_TMA ? ptx_tma_producer : ptx_copy_producer);
        place(code, consume);
    }
    emit_role(&w, "the consumer warps", "inc", plan->consumer_registers, emit_consumer);
    end_block(code);
}
