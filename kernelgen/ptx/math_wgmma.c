/* Multiplies with wgmma, which reads both operands from the stage through matrix descriptors. */
#include "kernel.h"
#include "minmax.h"

/* The PTX ISA's "Matrix Descriptor Format": addresses and strides count 16 bytes. */
enum { DESCRIPTOR_UNIT = 16, ADDRESS_MASK = 0x3ffff, LEADING_SHIFT = 16, SWIZZLE_128B = 1 << 30 };

/* The low word of the warpgroup's descriptor in the first stage. */
static void emit_descriptor_base(ptx_writer *w, const ptx_operand *operand) {
    ptx_code *c = w->code;
    uint32_t bytes_per_position = operand->k_major ? LINE_BYTES : operand->lines * w->plan->element_bytes;
    uint32_t chunk_units = operand->k_major ? 1 : operand->lines * LINE_BYTES / DESCRIPTOR_UNIT;
    const ptx_value first = w->consumer.sources[operand->side] = declare(c, PTX_B32, "first_descriptor");
    OP(c, "mad.lo.u32", first, w->consumer.warp_tile_origin[operand->side], imm(bytes_per_position), w->shared);
    OP(c, "and.b32", first, first, imm(ADDRESS_MASK));
    OP(c, "div.u32", first, first, imm(DESCRIPTOR_UNIT));
    OP(c, "add.u32", first, first, imm(operand->stage_offset / DESCRIPTOR_UNIT + (chunk_units << LEADING_SHIFT)));
}

static void emit_setup(ptx_writer *w) {
    ptx_code *c = w->code;
    const ptx_value row = w->consumer.lane_origin[ROWS];
    emit_descriptor_base(w, &w->plan->a);
    emit_descriptor_base(w, &w->plan->b);
    begin_block(c, NULL);
    const ptx_value part = declare(c, PTX_B32, "part");
    OP(c, "and.b32", part, w->warp, imm(WARPGROUP_WARPS - 1));
    OP(c, "mad.lo.u32", row, part, imm(16), w->consumer.warp_tile_origin[ROWS]);
    OP(c, "shr.u32", part, w->lane, imm(2));
    OP(c, "add.u32", row, row, part);
    OP(c, "and.b32", part, w->lane, imm(3));
    OP(c, "mad.lo.u32", w->consumer.lane_origin[COLUMNS], part, imm(2), w->consumer.warp_tile_origin[COLUMNS]);
    end_block(c);
}

typedef struct {
    ptx_value low, high, of[2];
} descriptors;

static void emit_descriptor(const ptx_writer *w, const descriptors *r, const ptx_operand *operand, uint32_t position,
                            uint32_t k) {
    ptx_code *c = w->code;
    OP(c, "mad.lo.u32", r->low, w->pipeline.stage, imm(w->plan->stage_bytes / DESCRIPTOR_UNIT),
       w->consumer.sources[operand->side]);
    OP(c, "add.u32", r->low, r->low, imm(ptx_operand_offset(w->plan, operand, position, k) / DESCRIPTOR_UNIT));
    OP(c, "mov.b64", r->of[operand->side], VECTOR(r->low, r->high));
}

/* `previous` is a stage's barrier, or 0. */
static void emit_release_of_previous(const ptx_writer *w, ptx_value previous) {
    ptx_code *c = w->code;
    begin_block(c, NULL);
    const ptx_value none = declare(c, PTX_PRED, "none");
    const ptx_value released = declare_label(c, "RELEASED");
    OP(c, "setp.eq.u32", none, previous, imm(0));
    OP_IF(c, none, "bra.uni", released);
    ptx_release(w, previous);
    place(c, released);
    end_block(c);
}

/* One of a kernel's mainloops. */
typedef struct {
    const char *inputs[2];
    uint32_t columns; /* the first so many of the warp tile */
} variant;

/* The last operands say whether to accumulate; for floats the signs of A and B; and for 16-bit floats whether each runs
 * along m or n. */
static void emit_wgmma(const ptx_writer *w, const variant *loop, const descriptors *r, ptx_value sums,
                       bool accumulates) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    const ptx_atom *atom = plan->atom;
    const ptx_value sign = plan->spec.type == CROC_I8 ? NOTHING : imm(1);
    bool can_transpose = plan->element_bytes == 2;
    OP(c,
       spell(c, "wgmma.mma_async.sync.aligned.m64n%uk%u.%s.%s.%s", 2 * sums.count, atom->k, atom->accumulator->name,
             loop->inputs[ROWS], loop->inputs[COLUMNS]),
       sums, r->of[ROWS], r->of[COLUMNS], imm(accumulates), sign, sign, can_transpose ? imm(!plan->a.k_major) : NOTHING,
       imm(!plan->b.k_major));
}

static descriptors begin_stage(const ptx_writer *w) {
    ptx_code *c = w->code;
    if (w->plan->loader == LOADER_COPY) {
        OP(c, "fence.proxy.async.shared::cta", NOTHING);
    }
    descriptors r = {.low = declare(c, PTX_B32, "low")};
    r.high = declare(c, PTX_B32, "high");
    r.of[ROWS] = declare(c, PTX_B64, "descriptor_a");
    r.of[COLUMNS] = declare(c, PTX_B64, "descriptor_b");
    OP(c, "mov.u32", r.high, imm(SWIZZLE_128B | SWIZZLE_LINES * LINE_BYTES / DESCRIPTOR_UNIT));
    return r;
}

static void emit_direct_sums(const ptx_writer *w, const variant *loop) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    const ptx_value previous = declare(c, PTX_B32, "previous");
    OP(c, "mov.u32", previous, imm(0));
    const ptx_step_loop steps = begin_steps(w, CONSUMER);
    const descriptors r = begin_stage(w);
    OP(c, "wgmma.fence.sync.aligned", NOTHING);
    for (uint32_t k = 0; k < plan->spec.tile_k; k += plan->atom->k) {
        emit_descriptor(w, &r, &plan->b, 0, k);
        for (uint32_t i = 0; i < plan->atoms_m; i++) {
            emit_descriptor(w, &r, &plan->a, i * plan->atom->m, k);
            emit_wgmma(w, loop, &r, slice(w->consumer.accumulators, 4 * i * plan->atoms_n, loop->columns / 2), true);
        }
    }
    OP(c, "wgmma.commit_group.sync.aligned", NOTHING);
    line(c, "// This stage's products stay in flight, so that the tensor cores never drain.");
    OP(c, "wgmma.wait_group.sync.aligned", imm(1));
    emit_release_of_previous(w, previous);
    OP(c, "mov.u32", previous, w->pipeline.full);
    ptx_deferred_store(w);
    end_steps(w, &steps);
    OP(c, "wgmma.wait_group.sync.aligned", imm(0));
    emit_release_of_previous(w, previous);
}

/* The block scales of a piece of the warp tile: of the thread's two rows, and of each of its columns. */
typedef struct {
    ptx_value of_rows, of_columns, column_address;
    uint32_t column;
} piece_scales;

static void emit_column_scales(const ptx_writer *w, const piece_scales *scales, uint32_t first, uint32_t end) {
    for (uint32_t j = first; j < end; j += 2) {
        OP(w->code, "ld.volatile.shared.v2.f32", slice(scales->of_columns, j, 2),
           at(scales->column_address, ptx_scale_offset(w->plan, COLUMNS, scales->column + 4 * j)));
    }
}

/* Loads as many as there are registers for while the piece is being multiplied. */
static piece_scales emit_early_scales(const ptx_writer *w, uint32_t row, uint32_t column, uint32_t count) {
    ptx_code *c = w->code;
    const ptx_value from = declare_array(c, PTX_B32, "scales", 2);
    piece_scales scales = {declare_array(c, PTX_F32, "of_row", 2), .column_address = nth(from, COLUMNS),
                           .column = column};
    scales.of_columns = declare_array(c, PTX_F32, "of_column", count);
    for (uint32_t side = 0; side < 2; side++) {
        OP(c, "mad.lo.u32", nth(from, side), w->consumer.lane_origin[side], imm(WORD_BYTES), w->shared);
        OP(c, "mad.lo.u32", nth(from, side), w->pipeline.stage, imm(w->plan->scale_bytes), nth(from, side));
    }
    for (uint32_t i = 0; i < 2; i++) {
        OP(c, "ld.volatile.shared.f32", nth(scales.of_rows, i),
           at(nth(from, ROWS), ptx_scale_offset(w->plan, ROWS, row + 8 * i)));
    }
    emit_column_scales(w, &scales, 0, croc_min_u32(w->plan->early_scales, count));
    return scales;
}

static void emit_scaled_promotion(const ptx_writer *w, const piece_scales *scales, ptx_value sums, ptx_value into) {
    ptx_code *c = w->code;
    const ptx_value scaled = declare(c, PTX_F32, "scaled");
    emit_column_scales(w, scales, w->plan->early_scales, scales->of_columns.count);
    for (uint32_t i = 0; i < sums.count; i++) {
        OP(c, "mul.rn.f32", scaled, nth(sums, i), nth(scales->of_columns, i / 4 * 2 + i % 2));
        OP(c, "fma.rn.f32", nth(into, i), scaled, nth(scales->of_rows, i / 2 % 2), nth(into, i));
    }
}

/* The piece's columns share a scale, so that each row has one factor. */
static ptx_value emit_row_factors(const ptx_writer *w, uint32_t row, uint32_t column) {
    ptx_code *c = w->code;
    const ptx_value factors = emit_early_scales(w, row, column, 2).of_rows;
    const ptx_value from = declare(c, PTX_B32, "square");
    const ptx_value shared = declare(c, PTX_F32, "of_square");
    OP(c, "mad.lo.u32", from, w->pipeline.stage, imm(w->plan->scale_bytes), w->shared);
    OP(c, "ld.volatile.shared.f32", shared, at(from, ptx_scale_offset(w->plan, COLUMNS, column)));
    for (uint32_t i = 0; i < factors.count; i++) {
        OP(c, "mul.rn.f32", nth(factors, i), nth(factors, i), shared);
    }
    return factors;
}

/* A warpgroup waits for each piece of its tile, and promotes it while another warpgroup has the tensor cores. */
static void emit_promoted_sums(const ptx_writer *w, const variant *loop) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    uint32_t pieces = (loop->columns + plan->promoted_n - 1) / plan->promoted_n;
    uint32_t width = (loop->columns / 8 + pieces - 1) / pieces * 8;
    const ptx_step_loop steps = begin_steps(w, CONSUMER);
    const descriptors r = begin_stage(w);
    const ptx_value room = declare_array(c, PTX_F32, "sum", width / 2);
    for (uint32_t piece = 0; piece < plan->atoms_m * pieces; piece++) {
        uint32_t row = piece / pieces * plan->atom->m;
        uint32_t column = piece % pieces * width;
        const ptx_value sums = slice(room, 0, croc_min_u32(width, loop->columns - column) / 2);
        const ptx_value into =
            slice(w->consumer.accumulators, 4 * (piece / pieces) * plan->atoms_n + column / 2, sums.count);
        OP(c, "wgmma.fence.sync.aligned", NOTHING);
        for (uint32_t k = 0; k < plan->spec.tile_k; k += plan->atom->k) {
            emit_descriptor(w, &r, &plan->b, column, k);
            emit_descriptor(w, &r, &plan->a, row, k);
            emit_wgmma(w, loop, &r, sums, k > 0);
        }
        OP(c, "wgmma.commit_group.sync.aligned", NOTHING);
        if (piece == 0) {
            ptx_deferred_store(w);
        }
        if (plan->sums == SUMS_SCALED) {
            const piece_scales scales = emit_early_scales(w, row, column, sums.count / 2);
            OP(c, "wgmma.wait_group.sync.aligned", imm(0));
            emit_scaled_promotion(w, &scales, sums, into);
            continue;
        }
        const ptx_value factors = plan->sums == SUMS_SQUARES ? emit_row_factors(w, row, column) : NOTHING;
        OP(c, "wgmma.wait_group.sync.aligned", imm(0));
        if (piece + 1 == plan->atoms_m * pieces) {
            ptx_release(w, w->pipeline.full);
        }
        for (uint32_t i = 0; i < sums.count; i++) {
            if (factors.kind) {
                OP(c, "fma.rn.f32", nth(into, i), nth(sums, i), nth(factors, i / 2 % 2), nth(into, i));
            } else {
                OP(c, "add.rn.f32", nth(into, i), nth(into, i), nth(sums, i));
            }
        }
    }
    if (plan->sums == SUMS_SCALED) {
        OP(c, "bar.warp.sync", imm(ALL_LANES));
        ptx_release(w, w->pipeline.full);
    }
    end_steps(w, &steps);
}

/* The formats of FP8 are part of the instruction, so each pair has its own loop. */
static void emit_formats(const ptx_writer *w, uint32_t columns, ptx_value multiplied) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    uint32_t pairs = plan->narrows ? 4 : 1;
    for (uint32_t pair = 0; pair < pairs; pair++) {
        variant loop = {.columns = columns};
        for (size_t side = 0; side < 2; side++) {
            loop.inputs[side] = pair >> ptx_stated_side(plan, side) & 1 ? "e5m2" : plan->atom->input;
        }
        begin_block(c, NULL);
        const ptx_value other = declare_label(c, "OTHER_FORMATS");
        if (pair + 1 < pairs) {
            const ptx_value formats = declare(c, PTX_B32, "formats");
            const ptx_value differ = declare(c, PTX_PRED, "differ");
            _Static_assert(CROC_GEMM_B_IS_E5M2 == CROC_GEMM_A_IS_E5M2 + 1, "the two flags number the pairs");
            OP(c, "bfe.u32", formats, w->flags, imm(CROC_GEMM_A_IS_E5M2), imm(2));
            OP(c, "setp.ne.u32", differ, formats, imm(pair));
            OP_IF(c, differ, "bra.uni", other);
        }
        (plan->sums == SUMS_FAST ? emit_direct_sums : emit_promoted_sums)(w, &loop);
        OP(c, "bra.uni", multiplied);
        place(c, other);
        end_block(c);
    }
}

/* So is the number of columns. A group's tile takes the narrowest loop that covers it. */
static void emit_multiply(const ptx_writer *w) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    const ptx_value multiplied = declare_label(c, "MULTIPLIED");
    for (uint32_t columns = plan->width_step; columns <= plan->warp_tile_n; columns += plan->width_step) {
        begin_block(c, NULL);
        const ptx_value wider = declare_label(c, "WIDER");
        if (columns < plan->warp_tile_n) {
            const ptx_value left = declare(c, PTX_B32, "left");
            const ptx_value is_wider = declare(c, PTX_PRED, "is_wider");
            OP(c, "sub.u32", left, w->extents[COLUMNS], w->item.origin[COLUMNS]);
            OP(c, "setp.gt.u32", is_wider, left, imm(columns));
            OP_IF(c, is_wider, "bra.uni", wider);
        }
        emit_formats(w, columns, multiplied);
        place(c, wider);
        end_block(c);
    }
    place(c, multiplied);
}

const ptx_mainloop wgmma_mainloop = {emit_setup, emit_multiply};
