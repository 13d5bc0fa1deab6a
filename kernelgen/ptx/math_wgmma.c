/* Multiplies with wgmma, which reads both operands from the stage through matrix descriptors. */
#include "kernel.h"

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

/* The last operands say whether to accumulate; for floats the signs of A and B; and for 16-bit floats whether each runs
 * along m or n. */
static void emit_wgmma(const ptx_writer *w, const descriptors *r, ptx_value accumulators) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    const ptx_atom *atom = plan->atom;
    const ptx_value sign = plan->spec->type == CROC_I8 ? NOTHING : imm(1);
    bool can_transpose = plan->element_bytes == 2;
    OP(c,
       spell(c, "wgmma.mma_async.sync.aligned.m64n%uk%u.%s.%s.%s", plan->warp_tile_n, atom->k, atom->accumulator->name,
             atom->input, atom->input),
       accumulators, r->of[ROWS], r->of[COLUMNS], imm(1), sign, sign, can_transpose ? imm(!plan->a.k_major) : NOTHING,
       imm(!plan->b.k_major));
}

static void emit_stage(const ptx_writer *w) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    if (plan->loader == LOADER_COPY) {
        OP(c, "fence.proxy.async.shared::cta", NOTHING);
    }
    descriptors r = {.low = declare(c, PTX_B32, "low")};
    r.high = declare(c, PTX_B32, "high");
    r.of[ROWS] = declare(c, PTX_B64, "descriptor_a");
    r.of[COLUMNS] = declare(c, PTX_B64, "descriptor_b");
    OP(c, "mov.u32", r.high, imm(SWIZZLE_128B | SWIZZLE_LINES * LINE_BYTES / DESCRIPTOR_UNIT));
    OP(c, "wgmma.fence.sync.aligned", NOTHING);
    uint32_t per_atom = 4 * plan->atoms_n;
    for (uint32_t k = 0; k < plan->spec->tile_k; k += plan->atom->k) {
        emit_descriptor(w, &r, &plan->b, 0, k);
        for (uint32_t i = 0; i < plan->atoms_m; i++) {
            emit_descriptor(w, &r, &plan->a, i * plan->atom->m, k);
            emit_wgmma(w, &r, slice(w->consumer.accumulators, i * per_atom, per_atom));
        }
    }
    OP(c, "wgmma.commit_group.sync.aligned", NOTHING);
}

static void emit_multiply(const ptx_writer *w) {
    ptx_code *c = w->code;
    const ptx_value previous = declare(c, PTX_B32, "previous");
    OP(c, "mov.u32", previous, imm(0));
    const ptx_step_loop steps = begin_steps(w, CONSUMER);
    emit_stage(w);
    line(c, "// This stage's products stay in flight, so that the tensor cores never drain.");
    OP(c, "wgmma.wait_group.sync.aligned", imm(1));
    emit_release_of_previous(w, previous);
    OP(c, "mov.u32", previous, w->pipeline.full);
    ptx_deferred_store(w);
    end_steps(w, &steps);
    OP(c, "wgmma.wait_group.sync.aligned", imm(0));
    emit_release_of_previous(w, previous);
}

const ptx_mainloop wgmma_mainloop = {emit_setup, emit_multiply};
