/* Stores wgmma's results through shared memory and a tensor map, which clips the edges. A warpgroup's tile goes out in
 * subtiles of 64 rows by store_lines columns, each through one of a few slots. A subtile of 32-bit results is two
 * boxes.
 *
 * All multiprocessors finish their tiles together, and the L2 cache cannot take that burst. So the stores that find no
 * free slot are deferred: their subtiles stay in registers, and leave one at a time during the steps of the next item.
 */
#include "kernel.h"

void ptx_nothing_deferred(const ptx_writer *w) {
    ptx_code *c = w->code;
    if (!w->plan->deferred_subtiles) {
        return;
    }
    line(c, "// Setting them all tells ptxas that their registers were free until now.");
    OP(c, "mov.u32", w->store.deferred_left, imm(0));
    for (uint32_t i = 0; i < w->store.deferred.count; i++) {
        OP(c, "mov.b32", nth(w->store.deferred, i), imm(0));
    }
}

/* A column is a line. A lane points stmatrix at one of its warp's two 16-byte units of that. */
static void emit_halves_place(const ptx_writer *w, ptx_value own_line, ptx_value byte, ptx_value part) {
    ptx_code *c = w->code;
    OP(c, "and.b32", own_line, w->lane, imm(7));
    OP(c, "bfe.u32", byte, w->lane, imm(3), imm(1));
    OP(c, "and.b32", part, w->warp, imm(WARPGROUP_WARPS - 1));
    OP(c, "mad.lo.u32", byte, part, imm(2), byte);
    OP(c, "shl.b32", byte, byte, imm(UNIT_SHIFT));
    OP(c, "shr.u32", part, w->lane, imm(4));
    OP(c, "mad.lo.u32", own_line, part, imm(8), own_line);
}

/* With the sides swapped a row is a line, and a lane points at one of the warp's 16. */
static void emit_swapped_place(const ptx_writer *w, ptx_value own_line, ptx_value byte, ptx_value part) {
    ptx_code *c = w->code;
    OP(c, "and.b32", own_line, w->lane, imm(MATRIX_LINES - 1));
    OP(c, "and.b32", part, w->warp, imm(WARPGROUP_WARPS - 1));
    OP(c, "mad.lo.u32", own_line, part, imm(MATRIX_LINES), own_line);
    OP(c, "and.b32", byte, w->lane, imm(UNIT_BYTES));
}

/* A lane stores its own words, and two warps fill a box. */
static void emit_words_place(const ptx_writer *w, ptx_value own_line, ptx_value byte, ptx_value part) {
    ptx_code *c = w->code;
    OP(c, "and.b32", own_line, w->lane, imm(3));
    OP(c, "shl.b32", own_line, own_line, imm(1));
    OP(c, "bfe.u32", part, w->warp, imm(1), imm(1));
    OP(c, "mad.lo.u32", own_line, part, imm(w->plan->store_lines), own_line);
    OP(c, "and.b32", byte, w->lane, imm(28));
    OP(c, "and.b32", part, w->warp, imm(1));
    OP(c, "mad.lo.u32", byte, part, imm(LINE_BYTES / 2), byte);
}

void ptx_store_setup(ptx_writer *w) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    if (!plan->store_lines) {
        return;
    }
    w->store.staging = declare(c, PTX_B32, "staging");
    w->store.slot = declare(c, PTX_B32, "slot");
    w->store.lane_staging = declare(c, PTX_B32, "lane_staging");
    w->store.warpgroup_barrier = declare(c, PTX_B32, "team_barrier");
    w->store.subtile_origin[ROWS] = declare(c, PTX_B32, "piece_row");
    w->store.subtile_origin[COLUMNS] = declare(c, PTX_B32, "piece_column");
    w->store.batch = declare_coordinates(c);
    w->store.issues = declare(c, PTX_PRED, "stores");

    begin_block(c, "the team's slots, and the lane's place in one");
    const ptx_value own_line = declare(c, PTX_B32, "line");
    const ptx_value byte = declare(c, PTX_B32, "byte");
    const ptx_value part = declare(c, PTX_B32, "part");
    OP(c, "shr.u32", part, w->warp, imm(2));
    OP(c, "add.u32", w->store.warpgroup_barrier, part, imm(1));
    OP(c, "mad.lo.u32", w->store.staging, part, imm((int64_t)plan->store_slots * ptx_subtile_bytes(plan)), w->shared);
    OP(c, "add.u32", w->store.staging, w->store.staging, imm(plan->store_offset));
    OP(c, "mov.u32", w->store.slot, imm(0));
    OP(c, "and.b32", part, w->tid, imm(WARPGROUP_THREADS - 1));
    OP(c, "setp.eq.u32", w->store.issues, part, imm(0));
    (plan->is_swapped          ? emit_swapped_place
     : plan->output_bytes == 2 ? emit_halves_place
                               : emit_words_place)(w, own_line, byte, part);
    OP(c, "and.b32", part, own_line, imm(SWIZZLE_LINES - 1));
    OP(c, "shl.b32", part, part, imm(UNIT_SHIFT));
    OP(c, "xor.b32", byte, byte, part);
    OP(c, "mad.lo.u32", w->store.lane_staging, own_line, imm(LINE_BYTES), byte);
    end_block(c);

    if (plan->deferred_subtiles) {
        w->store.deferred_left = declare(c, PTX_B32, "pieces_left");
        w->store.deferred =
            declare_array(c, PTX_B32, "deferred", plan->deferred_subtiles * ptx_subtile_registers(plan));
        ptx_nothing_deferred(w);
    }
}

/* Puts a subtile's results into `words`, 16-bit ones in pairs. */
static void emit_rounding(const ptx_writer *w, ptx_value words, ptx_value results, uint32_t subtile) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    uint32_t first = 4 * (subtile / ptx_subtiles_per_row(plan) * plan->atoms_n + ptx_subtile_column(plan, subtile) / 8);
    for (uint32_t i = 0; i < words.count; i++) {
        if (plan->output_bytes == 2) {
            ptx_convert_narrow(w, "cvt.rn.", "x2.f32", nth(words, i), nth(results, first + 2 * i + 1),
                               nth(results, first + 2 * i));
        } else {
            OP(c, "mov.b32", nth(words, i), nth(results, first + i));
        }
    }
}

static void emit_position(const ptx_writer *w, uint32_t subtile) {
    const uint32_t offsets[] = {subtile / ptx_subtiles_per_row(w->plan) * w->plan->atom->m,
                                ptx_subtile_column(w->plan, subtile)};
    for (size_t side = 0; side < 2; side++) {
        const ptx_value origin = w->store.subtile_origin[side];
        OP(w->code, "add.u32", origin, w->item.origin[side], w->consumer.warp_tile_origin[side]);
        OP(w->code, "add.u32", origin, origin, imm(offsets[side]));
    }
    OP(w->code, "add.u32", w->store.subtile_origin[COLUMNS], w->store.subtile_origin[COLUMNS],
       w->store.batch.first_line);
}

static void emit_staging(const ptx_writer *w, ptx_value words, ptx_value to, ptx_value scratch) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    for (uint32_t i = 0; plan->output_bytes == 2 && i < plan->store_lines / MATRIX_LINES; i++) {
        const ptx_value matrices = slice(words, i * MATRIX_REGISTERS, MATRIX_REGISTERS);
        if (plan->is_swapped) {
            OP(c, "xor.b32", scratch, to, imm((int64_t)i * MATRIX_LINES * plan->output_bytes));
            OP(c, "stmatrix.sync.aligned.x4.m8n8.shared.b16", at(scratch, 0), matrices);
        } else {
            OP(c, "stmatrix.sync.aligned.x4.trans.m8n8.shared.b16", at(to, (size_t)i * MATRIX_LINES * LINE_BYTES),
               matrices);
        }
    }
    for (uint32_t i = 0; plan->output_bytes == 4 && i < ptx_subtile_registers(plan); i++) {
        OP(c, "xor.b32", scratch, to, imm(i % 2 * (LINE_BYTES | UNIT_BYTES) ^ i / 2 % 2 * 8 * plan->output_bytes));
        OP(c, "st.shared.b32", at(scratch, (size_t)i / 4 * 8 * LINE_BYTES), nth(words, i));
    }
}

/* Stages the first subtile of `words` in the next slot, and has the TMA store it. */
static void emit_subtile(const ptx_writer *w, ptx_value words) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    const ptx_value issues = w->store.issues;
    const ptx_value slot = w->store.slot;
    begin_block(c, NULL);
    const ptx_value from = declare(c, PTX_B32, "from");
    const ptx_value to = declare(c, PTX_B32, "to");
    const ptx_value scratch = declare(c, PTX_B32, "scratch");
    const ptx_value map = declare(c, PTX_B64, "map");
    const ptx_value wraps = declare(c, PTX_PRED, "wraps");
    OP(c, "mad.lo.u32", from, slot, imm(ptx_subtile_bytes(plan)), w->store.staging);
    OP(c, "add.u32", to, from, w->store.lane_staging);
    emit_staging(w, words, to, scratch);
    OP(c, "fence.proxy.async.shared::cta", NOTHING);
    line(c, "// The barrier also says that the next slot's last store has left it.");
    OP_IF(c, issues, "cp.async.bulk.wait_group.read", imm(plan->store_slots - 2));
    OP(c, "bar.sync", w->store.warpgroup_barrier, imm(WARPGROUP_THREADS));
    OP(c, "add.s64", map, w->arguments, imm(offsetof(croc_gemm_mapped_args, d)));
    for (uint32_t row = 0; row < plan->atom->m; row += LINE_BYTES / plan->output_bytes) {
        OP(c, "add.u32", scratch, w->store.subtile_origin[ptx_stated_side(plan, ROWS)], imm(row));
        OP_IF(c, issues, "cp.async.bulk.tensor.4d.global.shared::cta.bulk_group",
              TENSOR(map, scratch, w->store.subtile_origin[ptx_stated_side(plan, COLUMNS)], w->store.batch.low,
                     w->store.batch.high),
              at(from, (size_t)row * plan->store_lines * plan->output_bytes));
    }
    OP_IF(c, issues, "cp.async.bulk.commit_group", NOTHING);
    OP(c, "add.u32", slot, slot, imm(1));
    OP(c, "setp.eq.u32", wraps, slot, imm(plan->store_slots));
    OP_IF(c, wraps, "mov.u32", slot, imm(0));
    end_block(c);
}

/* Issues the first deferred TMA store. The others move up, since registers cannot be indexed. */
static void emit_first_deferred(const ptx_writer *w, bool repeats) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    const ptx_value left = w->store.deferred_left;
    const ptx_value column = w->store.subtile_origin[COLUMNS];
    if (!plan->deferred_subtiles) {
        return;
    }
    begin_block(c, "deferred stores");
    const ptx_value none = declare(c, PTX_PRED, "none");
    const ptx_value last = declare(c, PTX_PRED, "last");
    const ptx_value advance = declare(c, PTX_B32, "advance");
    const ptx_value sent = declare_label(c, "SENT");
    const ptx_value subtile = begin_loop(c, "PIECE");
    OP(c, "setp.eq.u32", none, left, imm(0));
    OP_IF(c, none, "bra.uni", sent);
    emit_subtile(w, w->store.deferred);
    for (uint32_t i = ptx_subtile_registers(plan); i < w->store.deferred.count; i++) {
        OP(c, "mov.b32", nth(w->store.deferred, i - ptx_subtile_registers(plan)), nth(w->store.deferred, i));
    }
    OP(c, "sub.u32", left, left, imm(1));
    OP(c, "setp.eq.u32", last, left, imm(1));
    OP(c, "selp.b32", advance, imm((plan->warp_tile_n - 1) % plan->store_lines + 1), imm(plan->store_lines), last);
    OP(c, "add.u32", column, column, advance);
    if (repeats) {
        OP(c, "bra.uni", subtile);
    }
    place(c, sent);
    end_block(c);
}

void ptx_deferred_store(const ptx_writer *w) {
    emit_first_deferred(w, false);
}

void ptx_deferred_stores(const ptx_writer *w) {
    emit_first_deferred(w, true);
}

/* A group's tile often ends early. */
static void emit_end_if_outside(const ptx_writer *w, uint32_t subtile, ptx_value stored) {
    ptx_code *c = w->code;
    if (!w->plan->takes_groups || w->plan->atoms_m > 1) {
        return;
    }
    begin_block(c, NULL);
    const ptx_value column = declare(c, PTX_B32, "column");
    const ptx_value is_outside = declare(c, PTX_PRED, "is_outside");
    OP(c, "add.u32", column, w->item.origin[COLUMNS], imm(ptx_subtile_column(w->plan, subtile)));
    OP(c, "setp.ge.u32", is_outside, column, w->extents[COLUMNS]);
    OP_IF(c, is_outside, "bra.uni", stored);
    end_block(c);
}

void ptx_mapped_store(const ptx_writer *w, ptx_value results) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    uint32_t registers = ptx_subtile_registers(plan);
    begin_block(c, NULL);
    const ptx_value mapped = ptx_read_flag(w, "mapped", CROC_GEMM_D_IS_MAPPED);
    const ptx_value whole_units = declare(c, PTX_PRED, "whole_units");
    const ptx_value rows = declare(c, PTX_B32, "rows");
    const ptx_value words = declare_array(c, PTX_B32, "word", registers);
    const ptx_value unmapped = declare_label(c, "UNMAPPED");
    const ptx_value stored = declare_label(c, "STORED");
    line(c, "// The map clips a column to whole 16-byte units, so it would write past a ragged last row.");
    size_t down = ptx_stated_side(plan, ROWS);
    OP(c, "and.b32", rows, w->extents[down], imm(UNIT_BYTES / plan->output_bytes - 1));
    OP(c, "setp.eq.u32", whole_units, rows, imm(0));
    OP(c, "add.u32", rows, w->item.origin[down], imm(down == ROWS ? plan->block_m : plan->spec.tile_n));
    OP(c, "setp.le.or.u32", whole_units, rows, w->extents[down], whole_units);
    OP(c, "and.pred", mapped, mapped, whole_units);
    ptx_batch_coordinates(w, w->store.batch, ARGUMENT(d));
    const ptx_mapped_matrix d = {ARGUMENT(d),          ARGUMENT(d.column_stride), ARGUMENT(m),
                                 CROC_GEMM_D_IS_ARRAY, w->extents[ROWS],          w->extents[COLUMNS]};
    ptx_array_coordinates(w, w->store.batch, &d, mapped);
    OP_IF(c, unless(mapped), "bra.uni", unmapped);
    uint32_t sent = plan->atoms_m * ptx_subtiles_per_row(plan) - plan->deferred_subtiles;
    for (uint32_t subtile = 0; subtile < sent; subtile++) {
        emit_end_if_outside(w, subtile, stored);
        emit_rounding(w, words, results, subtile);
        emit_position(w, subtile);
        emit_subtile(w, words);
    }
    if (plan->deferred_subtiles) {
        emit_end_if_outside(w, sent, stored);
    }
    for (uint32_t i = 0; i < plan->deferred_subtiles; i++) {
        emit_rounding(w, slice(w->store.deferred, i * registers, registers), results, sent + i);
    }
    if (plan->deferred_subtiles) {
        emit_position(w, sent);
        OP(c, "mov.u32", w->store.deferred_left, imm(plan->deferred_subtiles));
    }
    OP(c, "bra.uni", w->item.next);
    place(c, stored);
    ptx_nothing_deferred(w);
    OP(c, "bra.uni", w->item.next);
    place(c, unmapped);
    end_block(c);
}

void ptx_store_teardown(const ptx_writer *w) {
    ptx_deferred_stores(w);
    if (w->plan->store_lines) {
        line(w->code, "// Shared memory must outlive the stores that read it.");
        OP_IF(w->code, w->store.issues, "cp.async.bulk.wait_group.read", imm(0));
    }
}
