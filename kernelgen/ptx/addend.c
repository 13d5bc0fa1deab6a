/* Brings a 16-bit C through the ring, in a few stages that follow an item's last step. It is then there when the
 * product ends. The pieces are those of store_tma.c, and a stage has equally many for each team. */
#include "kernel.h"

static uint32_t pieces_a_stage(const ptx_plan *plan) {
    return plan->stage_bytes / ptx_team_count(plan) / ptx_piece_bytes(plan);
}

/* The end of the team's pieces in the stage that starts with `first`. */
static uint32_t stage_end(const ptx_plan *plan, uint32_t first) {
    uint32_t pieces = plan->atoms_m * ptx_row_pieces(plan);
    return first + pieces_a_stage(plan) < pieces ? first + pieces_a_stage(plan) : pieces;
}

static bool has_mapped_addend(const ptx_plan *plan) {
    return plan->store_lines && plan->output_bytes == 2 && pieces_a_stage(plan);
}

static void put_piece_load(ptx_writer *w, uint32_t team, uint32_t piece) {
    const ptx_plan *plan = w->plan;
    uint32_t teams_m = plan->block_m / plan->team_m;
    put(w,
        "add.u32 along, row0, %u;\n"
        "add.u32 across, column0, %u;\n"
        "cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes "
        "[stage_base + %u], [map, {along, across, low_c, high_c}], [full];",
        team % teams_m * plan->team_m + piece / ptx_row_pieces(plan) * plan->atom->m,
        team / teams_m * plan->team_n + ptx_piece_column(plan, piece),
        (team * pieces_a_stage(plan) + piece % pieces_a_stage(plan)) * ptx_piece_bytes(plan));
}

void put_addend_fill(ptx_writer *w) {
    const ptx_plan *plan = w->plan;
    if (!has_mapped_addend(plan)) {
        return;
    }
    put(w, "{\n"
           ".reg .pred mapped;\n"
           ".reg .b32 along, across, low_c, high_c;\n"
           ".reg .b64 map;");
    put_flag(w, "mapped", CROC_GEMM_C_IS_MAPPED);
    put(w, "@!mapped bra.uni FILLED;");
    put_scalar(w, "beta", ARGUMENT(beta), CROC_GEMM_BETA_IS_ADDRESS);
    put(w,
        "@beta_is_zero bra.uni FILLED;\n"
        "add.s64 map, arguments, %zu;",
        offsetof(croc_gemm_mapped_args, c));
    put_batch_coordinates(w, "c", ARGUMENT(c));
    for (uint32_t first = 0; first < stage_end(plan, first); first = stage_end(plan, first)) {
        put_acquire(w, true);
        put(w, "mbarrier.arrive.expect_tx.shared::cta.b64 _, [full], %u;",
            (stage_end(plan, first) - first) * ptx_team_count(plan) * ptx_piece_bytes(plan));
        for (uint32_t piece = first; piece < stage_end(plan, first); piece++) {
            for (uint32_t team = 0; team < ptx_team_count(plan); team++) {
                put_piece_load(w, team, piece);
            }
        }
        put_advance(w);
    }
    put(w, "FILLED:\n"
           "}");
}

/* A last piece that overlaps its neighbour leaves out the columns that that has added. */
static void put_piece_addition(ptx_writer *w, uint32_t piece) {
    const ptx_plan *plan = w->plan;
    uint32_t start = ptx_piece_column(plan, piece);
    for (uint32_t column = piece % ptx_row_pieces(plan) * plan->store_lines; column < start + plan->store_lines;
         column += MATRIX_LINES) {
        put(w, "ldmatrix.sync.aligned.x4.trans.m8n8.shared.b16 %s, [from + %u];",
            registers("pair", 0, MATRIX_REGISTERS).text,
            piece % pieces_a_stage(plan) * ptx_piece_bytes(plan) + (column - start) * LINE_BYTES);
        uint32_t first = 4 * (piece / ptx_row_pieces(plan) * plan->atoms_n + column / 8);
        for (uint32_t i = 0; i < 2 * MATRIX_REGISTERS; i++) {
            put(w,
                "mov.b32 {half0, half1}, pair%u;\n"
                "cvt.f32.%s old, half%u;\n"
                "fma.rn.f32 result%u, old, beta0, result%u;",
                i / 2, plan->atom->input, i % 2, first + i, first + i);
        }
    }
}

void put_mapped_addition(ptx_writer *w) {
    const ptx_plan *plan = w->plan;
    if (!has_mapped_addend(plan)) {
        return;
    }
    put(w,
        "{\n"
        ".reg .pred mapped;\n"
        ".reg .b32 from, pair<%d>;\n"
        ".reg .b16 half<2>;\n"
        ".reg .f32 old;",
        MATRIX_REGISTERS);
    put_flag(w, "mapped", CROC_GEMM_C_IS_MAPPED);
    put(w, "@!mapped bra.uni UNMAPPED;");
    for (uint32_t first = 0; first < stage_end(plan, first); first = stage_end(plan, first)) {
        put_acquire(w, false);
        put(w,
            "div.u32 from, warp, %u;\n"
            "mad.lo.u32 from, from, %u, stage_base;\n"
            "add.u32 from, from, lane_staging;",
            plan->team_warps, pieces_a_stage(plan) * ptx_piece_bytes(plan));
        for (uint32_t piece = first; piece < stage_end(plan, first); piece++) {
            put_piece_addition(w, piece);
        }
        put_release_after_loads(w);
        put_advance(w);
    }
    put(w, "bra.uni STORE;\n"
           "UNMAPPED:\n"
           "}");
}
