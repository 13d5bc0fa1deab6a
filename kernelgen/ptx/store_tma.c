/* Stores wgmma's results through shared memory and a tensor map, which clips the edges. A team's tile goes out in
 * pieces of 64 rows by store_lines columns, each through one of a few slots. A piece of 32-bit results is two boxes.
 *
 * All multiprocessors finish their tiles together, and the L2 cache cannot take that burst. So the pieces that find no
 * free slot are held in registers, and leave one at a time during the steps of the next item. */
#include "kernel.h"

static uint32_t held_registers(const ptx_plan *plan) {
    return plan->held_pieces * ptx_piece_registers(plan);
}

void put_nothing_held(ptx_writer *w) {
    if (w->plan->held_pieces) {
        put(w, "// Setting them all tells ptxas that their registers were free until now.\n"
               "mov.u32 pieces_left, 0;");
    }
    for (uint32_t i = 0; i < held_registers(w->plan); i++) {
        put(w, "mov.b32 held%u, 0;", i);
    }
}

/* A column is a line. A lane points stmatrix at one of its warp's two 16-byte units of that. */
static void put_halves_place(ptx_writer *w) {
    put(w, "and.b32 line, lane, 7;\n"
           "bfe.u32 byte, lane, 3, 1;\n"
           "and.b32 part, warp, 3;\n"
           "mad.lo.u32 byte, part, 2, byte;\n"
           "shl.b32 byte, byte, 4;\n"
           "shr.u32 part, lane, 4;\n"
           "mad.lo.u32 line, part, 8, line;");
}

/* A lane stores its own words, and two warps fill a box. */
static void put_words_place(ptx_writer *w) {
    put(w,
        "and.b32 line, lane, 3;\n"
        "shl.b32 line, line, 1;\n"
        "bfe.u32 part, warp, 1, 1;\n"
        "mad.lo.u32 line, part, %u, line;\n"
        "and.b32 byte, lane, 28;\n"
        "and.b32 part, warp, 1;\n"
        "mad.lo.u32 byte, part, %d, byte;",
        w->plan->store_lines, LINE_BYTES / 2);
}

void put_store_setup(ptx_writer *w) {
    const ptx_plan *plan = w->plan;
    if (!plan->store_lines) {
        return;
    }
    put(w,
        ".reg .b32 staging, slot, lane_staging, team_barrier;\n"
        ".reg .b32 piece_row, piece_column, low_d, high_d;\n"
        ".reg .pred stores;\n"
        "{ // the team's slots, and the lane's place in one\n"
        ".reg .b32 line, byte, part;\n"
        "shr.u32 part, warp, 2;\n"
        "add.u32 team_barrier, part, 1;\n"
        "mad.lo.u32 staging, part, %u, base;\n"
        "add.u32 staging, staging, %u;\n"
        "mov.u32 slot, 0;\n"
        "and.b32 part, tid, %d;\n"
        "setp.eq.u32 stores, part, 0;",
        plan->store_slots * ptx_piece_bytes(plan), plan->store_offset, WARPGROUP_THREADS - 1);
    (plan->output_bytes == 2 ? put_halves_place : put_words_place)(w);
    put(w,
        "and.b32 part, line, %d;\n"
        "shl.b32 part, part, 4;\n"
        "xor.b32 byte, byte, part;\n"
        "mad.lo.u32 lane_staging, line, %d, byte;\n"
        "}",
        SWIZZLE_LINES - 1, LINE_BYTES);
    if (plan->held_pieces) {
        put(w, ".reg .b32 pieces_left, held<%u>;", held_registers(plan));
        put_nothing_held(w);
    }
}

/* Puts a piece's results into the registers from <into><first> on, 16-bit ones in pairs. */
static void put_rounding(ptx_writer *w, uint32_t piece, const char *into, uint32_t first) {
    const ptx_plan *plan = w->plan;
    uint32_t result = 4 * (piece / ptx_row_pieces(plan) * plan->atoms_n + ptx_piece_column(plan, piece) / 8);
    for (uint32_t i = 0; i < ptx_piece_registers(plan); i++) {
        if (plan->output_bytes == 2) {
            put(w, "cvt.rn.%sx2.f32 %s%u, result%u, result%u;", plan->atom->input, into, first + i, result + 2 * i + 1,
                result + 2 * i);
        } else {
            put(w, "mov.b32 %s%u, result%u;", into, first + i, result + i);
        }
    }
}

static void put_position(ptx_writer *w, uint32_t piece) {
    put(w,
        "add.u32 piece_row, row0, team_row;\n"
        "add.u32 piece_row, piece_row, %u;\n"
        "add.u32 piece_column, column0, team_column;\n"
        "add.u32 piece_column, piece_column, %u;",
        piece / ptx_row_pieces(w->plan) * w->plan->atom->m, ptx_piece_column(w->plan, piece));
}

static void put_staging(ptx_writer *w, const char *words) {
    const ptx_plan *plan = w->plan;
    for (uint32_t i = 0; plan->output_bytes == 2 && i < plan->store_lines / MATRIX_LINES; i++) {
        put(w, "stmatrix.sync.aligned.x4.trans.m8n8.shared.b16 [to + %u], %s;", i * MATRIX_LINES * LINE_BYTES,
            registers(words, i * MATRIX_REGISTERS, MATRIX_REGISTERS).text);
    }
    for (uint32_t i = 0; plan->output_bytes == 4 && i < ptx_piece_registers(plan); i++) {
        put(w,
            "xor.b32 place, to, %u;\n"
            "st.shared.b32 [place + %u], %s%u;",
            i % 2 * (LINE_BYTES | UNIT_BYTES) ^ i / 2 % 2 * 8 * plan->output_bytes, i / 4 * 8 * LINE_BYTES, words, i);
    }
}

/* Stages the registers from <words>0 on in the next slot, and has the TMA store them. */
static void put_piece(ptx_writer *w, const char *words) {
    const ptx_plan *plan = w->plan;
    put(w,
        "{\n"
        ".reg .b32 from, to, place;\n"
        ".reg .b64 map;\n"
        ".reg .pred wraps;\n"
        "mad.lo.u32 from, slot, %u, staging;\n"
        "add.u32 to, from, lane_staging;",
        ptx_piece_bytes(plan));
    put_staging(w, words);
    put(w,
        "fence.proxy.async.shared::cta;\n"
        "// The barrier also says that the next slot's last store has left it.\n"
        "@stores cp.async.bulk.wait_group.read %u;\n"
        "bar.sync team_barrier, %d;\n"
        "add.s64 map, arguments, %zu;",
        plan->store_slots - 2, WARPGROUP_THREADS, offsetof(croc_gemm_mapped_args, d));
    for (uint32_t row = 0; row < plan->atom->m; row += LINE_BYTES / plan->output_bytes) {
        put(w,
            "add.u32 place, piece_row, %u;\n"
            "@stores cp.async.bulk.tensor.4d.global.shared::cta.bulk_group "
            "[map, {place, piece_column, low_d, high_d}], [from + %u];",
            row, row * plan->store_lines * plan->output_bytes);
    }
    put(w,
        "@stores cp.async.bulk.commit_group;\n"
        "add.u32 slot, slot, 1;\n"
        "setp.eq.u32 wraps, slot, %u;\n"
        "@wraps mov.u32 slot, 0;\n"
        "}",
        plan->store_slots);
}

/* The others move up, since registers cannot be indexed. */
static void put_first_held(ptx_writer *w, bool repeats) {
    const ptx_plan *plan = w->plan;
    if (!plan->held_pieces) {
        return;
    }
    put(w, "{ // held pieces\n"
           ".reg .pred none, last;\n"
           ".reg .b32 advance;\n"
           "PIECE:\n"
           ".pragma \"nounroll\";\n"
           "setp.eq.u32 none, pieces_left, 0;\n"
           "@none bra.uni SENT;");
    put_piece(w, "held");
    for (uint32_t i = ptx_piece_registers(plan); i < held_registers(plan); i++) {
        put(w, "mov.b32 held%u, held%u;", i - ptx_piece_registers(plan), i);
    }
    put(w,
        "sub.u32 pieces_left, pieces_left, 1;\n"
        "setp.eq.u32 last, pieces_left, 1;\n"
        "selp.b32 advance, %u, %u, last;\n"
        "add.u32 piece_column, piece_column, advance;\n"
        "%s"
        "SENT:\n"
        "}",
        (plan->team_n - 1) % plan->store_lines + 1, plan->store_lines, repeats ? "bra.uni PIECE;\n" : "");
}

void put_held_piece(ptx_writer *w) {
    put_first_held(w, false);
}

void put_held_pieces(ptx_writer *w) {
    put_first_held(w, true);
}

void put_mapped_store(ptx_writer *w) {
    const ptx_plan *plan = w->plan;
    put(w,
        "{\n"
        ".reg .pred mapped, whole_units;\n"
        ".reg .b32 rows, word<%u>;",
        ptx_piece_registers(plan));
    put_flag(w, "mapped", CROC_GEMM_D_IS_MAPPED);
    put(w,
        "// The map clips a column to whole 16-byte units, so it would write past a ragged last row.\n"
        "and.b32 rows, m, %u;\n"
        "setp.eq.u32 whole_units, rows, 0;\n"
        "add.u32 rows, row0, %u;\n"
        "setp.le.or.u32 whole_units, rows, m, whole_units;\n"
        "and.pred mapped, mapped, whole_units;",
        UNIT_BYTES / plan->output_bytes - 1, plan->block_m);
    put_batch_coordinates(w, "d", ARGUMENT(d));
    put_array_coordinates(w, "d", ARGUMENT(d), CROC_GEMM_D_IS_ARRAY, "mapped");
    put(w, "@!mapped bra.uni UNMAPPED;");
    uint32_t sent = plan->atoms_m * ptx_row_pieces(plan) - plan->held_pieces;
    for (uint32_t piece = 0; piece < sent; piece++) {
        put_rounding(w, piece, "word", 0);
        put_position(w, piece);
        put_piece(w, "word");
    }
    for (uint32_t i = 0; i < plan->held_pieces; i++) {
        put_rounding(w, sent + i, "held", i * ptx_piece_registers(plan));
    }
    if (plan->held_pieces) {
        put_position(w, sent);
        put(w, "mov.u32 pieces_left, %u;", plan->held_pieces);
    }
    put(w, "bra.uni NEXT_ITEM;\n"
           "UNMAPPED:\n"
           "}");
}

void put_store_teardown(ptx_writer *w) {
    put_held_pieces(w);
    if (w->plan->store_lines) {
        put(w, "// Shared memory must outlive the stores that read it.\n"
               "@stores cp.async.bulk.wait_group.read 0;");
    }
}
