/* Brings a 16-bit C through the pipeline, in a few stages that follow an item's last step. It is then there when the
 * product ends. The subtiles are those of store_tma.c, and a stage has equally many for each warpgroup. */
#include "kernel.h"

static uint32_t subtiles_per_stage(const ptx_plan *plan) {
    return plan->stage_bytes / ptx_warp_tile_count(plan) / ptx_subtile_bytes(plan);
}

/* The end of the warpgroup's subtiles in the stage that starts with `first`. */
static uint32_t stage_end(const ptx_plan *plan, uint32_t first) {
    uint32_t subtiles = plan->atoms_m * ptx_subtiles_per_row(plan);
    return first + subtiles_per_stage(plan) < subtiles ? first + subtiles_per_stage(plan) : subtiles;
}

static bool has_mapped_c(const ptx_plan *plan) {
    return plan->store_lines && plan->output_bytes == 2 && subtiles_per_stage(plan) && !ptx_is_scaled(plan) &&
           !plan->takes_groups;
}

/* `box` is the map and its four coordinates, of which this sets the first two. */
static void emit_subtile_load(const ptx_writer *w, ptx_value box, uint32_t warp_tile, uint32_t subtile) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    uint32_t warp_tiles_m = plan->block_m / plan->warp_tile_m;
    uint32_t offset =
        (warp_tile * subtiles_per_stage(plan) + subtile % subtiles_per_stage(plan)) * ptx_subtile_bytes(plan);
    OP(c, "add.u32", box.parts[1], w->item.origin[ROWS],
       imm(warp_tile % warp_tiles_m * plan->warp_tile_m + subtile / ptx_subtiles_per_row(plan) * plan->atom->m));
    OP(c, "add.u32", box.parts[2], w->item.origin[COLUMNS],
       imm(warp_tile / warp_tiles_m * plan->warp_tile_n + ptx_subtile_column(plan, subtile)));
    OP(c, TENSOR_LOAD, at(w->pipeline.stage_base, offset), box, at(w->pipeline.full, 0));
}

void ptx_c_loads(const ptx_writer *w) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    if (!has_mapped_c(plan)) {
        return;
    }
    begin_block(c, "C");
    const ptx_value filled = declare_label(c, "FILLED");
    const ptx_value along = declare(c, PTX_B32, "along");
    const ptx_value across = declare(c, PTX_B32, "across");
    const ptx_coordinates batch = declare_coordinates(c);
    const ptx_value map = declare(c, PTX_B64, "map");
    const ptx_value mapped = ptx_read_flag(w, "mapped", CROC_GEMM_C_IS_MAPPED);
    OP_IF(c, unless(mapped), "bra.uni", filled);
    const ptx_scalar beta = ptx_read_scalar(w, "beta", ARGUMENT(beta), CROC_GEMM_BETA_IS_ADDRESS);
    OP_IF(c, beta.is_zero, "bra.uni", filled);
    const ptx_value is_d = ptx_read_flags(w, "is_d", CROC_FUSION_FLAGS);
    OP(c, "selp.b64", map, imm(offsetof(croc_gemm_mapped_args, d)), imm(offsetof(croc_gemm_mapped_args, c)), is_d);
    OP(c, "add.s64", map, map, w->arguments);
    ptx_batch_coordinates(w, batch, ARGUMENT(c));
    for (uint32_t first = 0; first < stage_end(plan, first); first = stage_end(plan, first)) {
        ptx_acquire(w, PRODUCER);
        OP(c, "mbarrier.arrive.expect_tx.shared::cta.b64", literal("_"), at(w->pipeline.full, 0),
           imm((int64_t)(stage_end(plan, first) - first) * ptx_warp_tile_count(plan) * ptx_subtile_bytes(plan)));
        for (uint32_t subtile = first; subtile < stage_end(plan, first); subtile++) {
            for (uint32_t warp_tile = 0; warp_tile < ptx_warp_tile_count(plan); warp_tile++) {
                emit_subtile_load(w, TENSOR(map, along, across, batch.low, batch.high), warp_tile, subtile);
            }
        }
        ptx_advance(w);
    }
    place(c, filled);
    end_block(c);
}

typedef struct {
    ptx_value results, beta;
    ptx_value from, pairs, halves, old;
} addition;

/* A last subtile that overlaps its neighbour leaves out the columns that that has added. */
static void emit_subtile_addition(const ptx_writer *w, const addition *r, uint32_t subtile) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    uint32_t start = ptx_subtile_column(plan, subtile);
    for (uint32_t column = subtile % ptx_subtiles_per_row(plan) * plan->store_lines; column < start + plan->store_lines;
         column += MATRIX_LINES) {
        OP(c, "ldmatrix.sync.aligned.x4.trans.m8n8.shared.b16", r->pairs,
           at(r->from, subtile % subtiles_per_stage(plan) * ptx_subtile_bytes(plan) + (column - start) * LINE_BYTES));
        uint32_t first = 4 * (subtile / ptx_subtiles_per_row(plan) * plan->atoms_n + column / 8);
        for (uint32_t i = 0; i < 2 * MATRIX_REGISTERS; i++) {
            const ptx_value result = nth(r->results, first + i);
            OP(c, "mov.b32", r->halves, nth(r->pairs, i / 2));
            ptx_convert_narrow(w, "cvt.f32.", "", r->old, nth(r->halves, i % 2), NOTHING);
            OP(c, "fma.rn.f32", result, r->old, r->beta, result);
        }
    }
}

void ptx_mapped_addition(const ptx_writer *w, ptx_value results, ptx_value beta, ptx_value added) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    if (!has_mapped_c(plan)) {
        return;
    }
    begin_block(c, NULL);
    addition r = {results, beta, .from = declare(c, PTX_B32, "from")};
    r.pairs = declare_array(c, PTX_B32, "pair", MATRIX_REGISTERS);
    r.halves = declare_array(c, PTX_B16, "half", 2);
    r.old = declare(c, PTX_F32, "old");
    const ptx_value unmapped = declare_label(c, "UNMAPPED");
    const ptx_value mapped = ptx_read_flag(w, "mapped", CROC_GEMM_C_IS_MAPPED);
    OP_IF(c, unless(mapped), "bra.uni", unmapped);
    for (uint32_t first = 0; first < stage_end(plan, first); first = stage_end(plan, first)) {
        ptx_acquire(w, CONSUMER);
        OP(c, "div.u32", r.from, w->warp, imm(plan->mma_warps));
        OP(c, "mad.lo.u32", r.from, r.from, imm((int64_t)subtiles_per_stage(plan) * ptx_subtile_bytes(plan)),
           w->pipeline.stage_base);
        OP(c, "add.u32", r.from, r.from, w->store.lane_staging);
        for (uint32_t subtile = first; subtile < stage_end(plan, first); subtile++) {
            emit_subtile_addition(w, &r, subtile);
        }
        ptx_release_after_loads(w);
        ptx_advance(w);
    }
    OP(c, "bra.uni", added);
    place(c, unmapped);
    end_block(c);
}
